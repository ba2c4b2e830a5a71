/* tslint:disable */
/* eslint-disable */

/**
 * Empty unless this is a legal game that has ended. Then first comes how: 1 or 2 for the seat with
 * four in a row, 3 for a full board, 4 for repetition and 5 for length. The column and row of each
 * winning cell follow.
 */
export function ending(columns: number, rows: number, pop_out: boolean, moves: string): Uint8Array;

/**
 * The moves of the balanced opening that any `number` picks.
 */
export function opening(number: number): string;

/**
 * Why this is not a legal game, or nothing if it is one.
 */
export function problem(columns: number, rows: number, pop_out: boolean, moves: string): string | undefined;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly ending: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly opening: (a: number) => [number, number];
    readonly problem: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
