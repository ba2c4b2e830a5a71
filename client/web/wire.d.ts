// The server's messages, as docs/protocol.md describes them.

export type Seat = 1 | 2;
/** A column from 1 to 7 and a row from 1 to 6, counted from the bottom left. */
export type Cell = [number, number];

export interface Result {
  winner: Seat | null;
  reason: string;
  line: Cell[];
}

export interface Player {
  name: string;
  connected: boolean;
  wins: number;
}

export interface TimeControl {
  initial_s: number;
  increment_s: number;
}

export interface Clock extends TimeControl {
  remaining_ms: [number, number];
  running: Seat | null;
}

export interface Listing {
  room: string;
  status: 'waiting' | 'playing' | 'over';
  players: [Player, Player | null];
  spectators: number;
  clock: Clock | null;
}

export interface State extends Listing {
  version: number;
  game: number;
  moves: string;
  turn: Seat | null;
  offer: { kind: 'draw' | 'restart'; by: Seat } | null;
  result: Result | null;
  claim?: { by: Seat; in_ms: number };
}

export interface ChatLine {
  name: string;
  seat: Seat | null;
  text: string;
}

export interface Refusal {
  code: string;
  message: string;
  id?: number;
  retry_after_ms?: number;
}

export interface FinishedGame {
  room: string;
  game: number;
  players: [string, string];
  moves: string;
  result: Result;
  ended_at: string;
}

export type ServerMessage =
  | { type: 'joined'; room: string; seat: Seat | null; token: string | null }
  | ({ type: 'state' } & State)
  | ({ type: 'chat' } & ChatLine)
  | { type: 'lobby'; rooms: Listing[] }
  | ({ type: 'error' } & Refusal)
  | { type: 'left' | 'pong' };

export type ClientMessage = { type: string } & Record<string, unknown>;
