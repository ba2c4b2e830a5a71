export type Level = 'easy' | 'medium' | 'hard' | 'perfect';

/** What a page asks the engine about the position after `moves`. Every answer is a number. */
export type Question =
  /** The exact score for the side to move. */
  | { want: 'score'; moves: string }
  /** A column that keeps that score. */
  | { want: 'best'; moves: string }
  /** The column that the computer plays. */
  | { want: 'move'; moves: string; level: Level; seed: number };

/** Replaces the request before it. With no question, it only cancels, and the reply is null. */
export interface Request {
  id: number;
  question: Question | null;
}

export type Reply = { id: number; answer: number } | { id: number; error: string; advice?: string };
