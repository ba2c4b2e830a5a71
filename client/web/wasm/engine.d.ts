/* tslint:disable */
/* eslint-disable */

/**
 * What is known of a position, for the side to move. Copy its fields, then `free()` it.
 */
export class Assessment {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Whether `value` is proved. If not, more work may prove it or improve it.
     */
    readonly exact: boolean;
    /**
     * The score if it is exact, and else an estimate from -100 to 100.
     */
    readonly value: number;
}

/**
 * An engine that starts with no books. They help only on 7x6 without PopOut.
 */
export class Engine {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * The score if `work` is enough to prove it, and else an estimate. It always answers. Call it
     * again until the answer is `exact` or the page's time is up.
     *
     * A score is 0 for a draw, positive for a win, and the larger the sooner; see `movesToWin`. A
     * finished game has the score of its result. A move scores minus the score of the position
     * after it. In PopOut a move that keeps a win scores one less than that, as it is one of the
     * winner's moves.
     */
    assess(board: string, popOut: boolean, moves: string, work: number): Assessment;
    /**
     * What `level` plays: a move's character (`"4"`, or `"d"` for a pop), or `"tie"` if it calls
     * the tie that a full PopOut board offers. `undefined` means that it wants more work. It
     * throws if the game is over.
     *
     * The level "strongest" wants more until it has solved the position. Pass `timeIsUp` to get
     * its best move after this slice. Other levels ignore that, and always finish in the end.
     * With `swapRule`, the first disc of a game is chosen to be near even.
     */
    choose(board: string, popOut: boolean, moves: string, level: string, seed: number, work: number, timeIsUp?: boolean | null, swapRule?: boolean | null): string | undefined;
    /**
     * Its tables are allocated when they are first needed.
     */
    static create(): Engine;
    /**
     * Adds either opening book.
     */
    loadBook(bytes: Uint8Array | number[]): void;
    /**
     * Whether `level`, in seat 2 under the swap rule, changes seats after the one disc in `moves`.
     * `undefined` and `timeIsUp` are as for `choose`. On 7x6 the top level needs the score book.
     */
    wantsSwap(board: string, popOut: boolean, moves: string, level: string, seed: number, work: number, timeIsUp?: boolean | null): boolean | undefined;
}

/**
 * How many moves of their own the winner still needs, if `score` is the exact score of this
 * position: 0 once the game is won, and `undefined` for a draw.
 */
export function movesToWin(board: string, popOut: boolean, moves: string, score: number): number | undefined;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_assessment_free: (a: number, b: number) => void;
    readonly __wbg_engine_free: (a: number, b: number) => void;
    readonly __wbg_get_assessment_exact: (a: number) => number;
    readonly __wbg_get_assessment_value: (a: number) => number;
    readonly engine_assess: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => [number, number, number];
    readonly engine_choose: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number, i: number, j: number, k: number, l: number) => [number, number, number, number];
    readonly engine_create: () => number;
    readonly engine_loadBook: (a: number, b: number, c: number) => [number, number];
    readonly engine_wantsSwap: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number, i: number, j: number, k: number) => [number, number, number];
    readonly movesToWin: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number];
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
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
