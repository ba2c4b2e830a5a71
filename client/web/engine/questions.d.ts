import type { Rules } from '../game/variants.js';

export type Level = 'easy' | 'medium' | 'hard' | 'perfect';

/** What a position is worth to the side to move: see `outlook.js`. */
export interface Value {
  score: number;
  isEstimate: boolean;
}

/** What a page asks the engine about the position after `moves`. */
export type Question =
  /** Its value. Only on the classic board may the search take as long as it needs, and elsewhere longer if it is `patient`. */
  | { want: 'value'; moves: string; patient?: boolean }
  /** A move that keeps that value. */
  | { want: 'best'; moves: string }
  /** What the computer plays, and whether it would rather swap. */
  | { want: 'move' | 'swap'; moves: string; level: Level; seed: number };

export interface Answers {
  value: Value;
  /** A move's character, or `tie` for the tie that a full PopOut board offers. */
  best: string;
  move: string;
  swap: boolean;
}

/** Gives the answer, if it has come. */
export type Answer = <Asked extends Question>(question: Asked) => Answers[Asked['want']] | undefined;

/** Replaces the request before it. With no question, it only cancels, and the reply is null. */
export interface Request {
  id: number;
  rules: Rules;
  question: Question | null;
}

export type Reply = { id: number; answer: Answers[keyof Answers] } | { id: number; error: string; advice?: string };
