// Generated from /api/schema by `npm --prefix tests run wire-types`. Do not edit.

export type AnyDefinition =
  | AbortRequest
  | AcceptRequest
  | AdminStatus
  | Apart
  | ApartMessage
  | BoardRating
  | CancelRequest
  | Career
  | Careers
  | Cell
  | Challenge
  | Challenger
  | ChatLine
  | ChatLog
  | ChatLogMessage
  | ChatMessage
  | ChatRequest
  | ChatText
  | Claim
  | ClaimRequest
  | ClockState
  | CreateRequest
  | CutShort
  | DecidedBy
  | DeclineRequest
  | Device
  | Devices
  | DrawRequest
  | EnterRequest
  | Entered
  | EnteredMessage
  | EnteredName
  | ErrorCode
  | ErrorMessage
  | ErrorReply
  | EventGame
  | EventGames
  | EventLeft
  | EventLeftMessage
  | EventListing
  | EventMatch
  | EventMessage
  | EventName
  | EventRow
  | EventStatus
  | EventView
  | Findings
  | FinishedGame
  | First
  | FirstMove
  | FollowRequest
  | Forfeit
  | Format
  | Found
  | FoundInEvent
  | FoundListing
  | GameResult
  | HeldBack
  | HeldSeat
  | HelloRequest
  | History
  | JoinRequest
  | Joined
  | JoinedMessage
  | Leader
  | Leaders
  | LeaveRequest
  | LeftBecause
  | LeftMessage
  | Listing
  | LobbyMessage
  | LobbyRequest
  | MoveBy
  | MoveRequest
  | Name
  | Naming
  | Notice
  | NoticeKind
  | Offer
  | OfferKind
  | Opponent
  | Overview
  | PastRating
  | PauseRequest
  | PingRequest
  | PlayedGame
  | Player
  | PongMessage
  | QuickRequest
  | Reason
  | RenameRequest
  | Report
  | Reports
  | Request
  | ResignRequest
  | RestartRequest
  | Restricted
  | Restriction
  | Restrictions
  | RoomCode
  | RoomGames
  | Rules
  | Seat
  | SeatRating
  | SeatedName
  | Series
  | SeriesRow
  | ServerInfo
  | ServerMessage
  | Settings
  | Start
  | State
  | StateMessage
  | Status
  | SwapRequest
  | TakebackRequest
  | Tally
  | TimeControl
  | Token
  | Waiting
  | WallMessage
  | WallRequest
  | WallRooms
  | WallStateMessage
  | WatchRequest
  | Welcome
  | WelcomeMessage
  | WithdrawRequest
  | Writings
  | You;
export type RoomCode = string;
/**
 * What an offer proposes.
 *
 * - `draw`: End the game with no winner.
 * - `restart`: Start a new game.
 * - `takeback`: Take back the last move of whoever offers, with any reply to it.
 */
export type OfferKind = 'draw' | 'restart' | 'takeback';
/**
 * Why a rating is not on its leaderboard.
 *
 * - `provisional`: Its deviation is over 110.
 * - `few_opponents`: It comes from fewer than five opponents.
 * - `unproven`: It owes more than 200 points to opponents who had not met five.
 */
export type HeldBack = 'provisional' | 'few_opponents' | 'unproven';
/**
 * A player's or spectator's name: 1 to 24 characters. The default is `Guest`.
 */
export type Name = string;
/**
 * A place on the board: its column, from 1 on the left, and its row, from 1 at the bottom.
 *
 * @minItems 2
 * @maxItems 2
 */
export type Cell = [number, number];
/**
 * A side of the board. Seat 1 moves first.
 */
export type Seat = 1 | 2;
/**
 * Who has seat 1 in a room's first game.
 *
 * - `host`: Whoever created the room.
 * - `guest`: Whoever joins it.
 * - `random`: Either, by chance.
 */
export type First = 'host' | 'guest' | 'random';
/**
 * What ended a game.
 *
 * - `four`: Four in a row.
 * - `full`: A full board.
 * - `resign`: The loser resigned.
 * - `agreed`: A draw by agreement.
 * - `time`: The loser's clock ran out.
 * - `abandoned`: The winner claimed the game or, with no winner, it was called off.
 * - `repetition`: In PopOut, the same position for the third time.
 * - `length`: In PopOut, 400 moves.
 */
export type Reason = 'four' | 'full' | 'resign' | 'agreed' | 'time' | 'abandoned' | 'repetition' | 'length';
/**
 * How a game begins.
 *
 * - `empty`: On an empty board.
 * - `swap`: On an empty board. After one disc, seat 2 may change seats instead of moving.
 * - `balanced`: From a few discs that are drawn with best play.
 */
export type Start = 'empty' | 'swap' | 'balanced';
/**
 * Where a room's game stands.
 *
 * - `waiting`: Seat 2 is free.
 * - `playing`: A game is in play.
 * - `over`: The game has a result.
 */
export type Status = 'waiting' | 'playing' | 'over';
/**
 * A chat line: 1 to 200 characters.
 */
export type ChatText = string;
/**
 * The secret that proves a seat. Its `Debug` form hides it, so it cannot slip into a log.
 */
export type Token = string;
/**
 * Why an event has ended early.
 *
 * - `ended`: Its organiser has ended it, or has been erased.
 * - `no_pairing`: A Swiss has no round left in which nobody meets an opponent, or has a bye, again.
 * - `held_too_long`: It has been held for 30 days.
 */
export type CutShort = 'ended' | 'no_pairing' | 'held_too_long';
/**
 * What has decided a match.
 *
 * - `tie_break`: Further games on half the clock.
 * - `seed`: It stayed level, or neither came, so the higher seed goes on.
 * - `forfeit`: The loser left the event, or was removed.
 */
export type DecidedBy = 'tie_break' | 'seed' | 'forfeit';
/**
 * Why something was refused.
 *
 * - `bad_message`: The frame is not a well-formed message.
 * - `no_room`: The room code is unknown or has expired.
 * - `room_full`: Both seats are taken.
 * - `bad_token`: The token is not this room's.
 * - `not_in_room`: The socket is in no room.
 * - `not_a_player`: The socket is a spectator.
 * - `not_playing`: No game is in play.
 * - `stale`: A `game`, `ply` or `in_room` guard is not current.
 * - `not_your_turn`: The opponent is to move.
 * - `bad_column`: The board has no such column.
 * - `column_full`: The column has no free cell.
 * - `bad_pop`: The rules have no pops, or the column's bottom disc is not the mover's.
 * - `too_early`: It is too soon to claim, swap or take back, or the event cannot start.
 * - `no_offer`: There is no such offer to accept or decline.
 * - `rate_limited`: The socket or its address is over a limit.
 * - `server_full`: The server holds as many sockets or rooms as it may.
 * - `unavailable`: The store did not answer. The command may have been applied.
 * - `too_late`: The game can no longer be called off or swapped, the room closed, or the event entered.
 * - `not_allowed`: It is turned off on this server, or in this room.
 * - `no_event`: The event's code is unknown, or the event has been deleted.
 * - `not_entered`: The socket, or its player, has not entered the event.
 * - `event_full`: The event has as many entrants as it may.
 */
export type ErrorCode =
  | 'bad_message'
  | 'no_room'
  | 'room_full'
  | 'bad_token'
  | 'not_in_room'
  | 'not_a_player'
  | 'not_playing'
  | 'stale'
  | 'not_your_turn'
  | 'bad_column'
  | 'column_full'
  | 'bad_pop'
  | 'too_early'
  | 'no_offer'
  | 'rate_limited'
  | 'server_full'
  | 'unavailable'
  | 'too_late'
  | 'not_allowed'
  | 'no_event'
  | 'not_entered'
  | 'event_full';
/**
 * Why a game was not played out.
 *
 * - `no_show`: The loser missed their first move.
 * - `both_absent`: Neither was there, and neither scores.
 * - `withdrawn`: The loser had left the event.
 * - `removed`: The loser had been removed.
 */
export type Forfeit = 'no_show' | 'both_absent' | 'withdrawn' | 'removed';
/**
 * Why a socket is no longer in an event.
 *
 * - `removed`: Its entrant was removed.
 * - `deleted`: The event was deleted.
 * - `withdrawn`: Its entrant has been withdrawn before the start, and may enter again.
 * - `merged`: Its player has turned out to have another entrant, to whom `enter` now leads.
 */
export type LeftBecause = 'removed' | 'deleted' | 'withdrawn' | 'merged';
/**
 * An event's name: 1 to 60 characters.
 */
export type EventName = string;
/**
 * How far an event has come.
 *
 * - `waiting`: It has not started.
 * - `running`: Games are in play, or more will come.
 * - `over`: Its standings are final.
 */
export type EventStatus = 'waiting' | 'running' | 'over';
/**
 * How an event pairs its entrants.
 *
 * - `arena`: For a set time, whoever is free plays someone near in rank.
 * - `round_robin`: Everyone plays everyone twice.
 * - `swiss`: Each round is a match against someone new who is near in points.
 * - `knockout`: A bracket of matches, whose winners go on.
 */
export type Format = 'arena' | 'round_robin' | 'swiss' | 'knockout';
/**
 * Where entrants' names come from.
 *
 * - `typed`: They choose them.
 * - `generated`: The server does.
 */
export type Naming = 'typed' | 'generated';
/**
 * What an entrant waits for.
 *
 * - `start`: The start.
 * - `rest`: The end of the pause after a game.
 * - `opponent`: Someone else to be free.
 * - `round`: The other games of the round.
 * - `bye`: The end of a round in which they have no game.
 * - `paused`: Nothing, until they resume.
 * - `end`: The last games of the event. They have none left themselves.
 * - `held`: The organiser, who holds the event.
 * - `rate_limit`: Their address to earn another game, since it has had as many as the server allows.
 */
export type Waiting = 'start' | 'rest' | 'opponent' | 'round' | 'bye' | 'paused' | 'end' | 'held' | 'rate_limit';
/**
 * Why a player is told. The server stores its number.
 *
 * - `turn`: It has become their turn.
 * - `joined`: Someone has taken the free seat of their room.
 * - `challenge`: They have been challenged.
 * - `offer`: Their opponent has made an offer.
 * - `deadline`: Their days for a move are running out.
 * - `event`: An event that they have entered has started, or has a game for them.
 */
export type NoticeKind = 'turn' | 'joined' | 'challenge' | 'offer' | 'deadline' | 'event';
/**
 * One frame from a client.
 */
export type Request =
  | HelloRequest
  | CreateRequest
  | JoinRequest
  | WatchRequest
  | QuickRequest
  | CancelRequest
  | MoveRequest
  | SwapRequest
  | TakebackRequest
  | AbortRequest
  | ResignRequest
  | DrawRequest
  | RestartRequest
  | AcceptRequest
  | DeclineRequest
  | ClaimRequest
  | RenameRequest
  | ChatRequest
  | LobbyRequest
  | WallRequest
  | EnterRequest
  | PauseRequest
  | WithdrawRequest
  | FollowRequest
  | LeaveRequest
  | PingRequest;
/**
 * One frame from the server.
 */
export type ServerMessage =
  | JoinedMessage
  | StateMessage
  | ChatMessage
  | LobbyMessage
  | ErrorMessage
  | LeftMessage
  | PongMessage
  | ChatLogMessage
  | WelcomeMessage
  | WallMessage
  | WallStateMessage
  | EnteredMessage
  | EventMessage
  | EventLeftMessage
  | ApartMessage;

/**
 * Calls the game off, until both players have moved.
 */
export interface AbortRequest {
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'abort';
}
/**
 * Accepts the opponent's open offer. It never makes one.
 */
export interface AcceptRequest {
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * The kind of offer that is accepted.
   */
  kind: OfferKind;
  /**
   * Refuses this as `stale` unless this many moves have been made.
   */
  ply?: number | null;
  type: 'accept';
}
/**
 * The answer of `/admin/status`. What needs the store is absent while that does not answer.
 */
export interface AdminStatus {
  /**
   * What is free on the disk of a SQLite store.
   */
  free_bytes?: number | null;
  /**
   * Whether the store takes writes.
   */
  healthy: boolean;
  /**
   * Open sockets, on all nodes.
   */
  online: number;
  /**
   * Reports that wait.
   */
  reports?: number | null;
  /**
   * Rooms in the store, as last counted.
   */
  rooms: number;
  /**
   * The size of SQLite's files, or of the PostgreSQL database.
   */
  store_bytes?: number | null;
  /**
   * The server's version.
   */
  version: string;
}
/**
 * A search that is kept from people elsewhere, since its address has walked out of too many matches.
 */
export interface Apart {
  /**
   * How long that lasts, unless there is another walk-out.
   */
  in_ms: number;
}
/**
 * The `quick` that has just been answered can meet only people at the socket's own address.
 */
export interface ApartMessage {
  /**
   * How long that lasts, unless there is another walk-out.
   */
  in_ms: number;
  type: 'apart';
}
/**
 * A player's rating on one board.
 */
export interface BoardRating {
  /**
   * Columns and then rows, such as `7x6`.
   */
  board: string;
  /**
   * Whether it was earned as a bot, against bots.
   */
  bot?: boolean;
  /**
   * How uncertain it is today.
   */
  deviation: number;
  /**
   * How many games have moved it.
   */
  games: number;
  /**
   * Whether it is for PopOut.
   */
  pop_out?: boolean;
  /**
   * Whether the deviation is over 110.
   */
  provisional: boolean;
  /**
   * By Glicko-2, from 1500.
   */
  rating: number;
}
/**
 * Closes a room that still waits for its second player.
 */
export interface CancelRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'cancel';
}
/**
 * A rating, with its past and its place.
 */
export interface Career {
  /**
   * Columns and then rows, such as `7x6`.
   */
  board: string;
  /**
   * Whether it was earned as a bot, against bots.
   */
  bot?: boolean;
  /**
   * How uncertain it is today.
   */
  deviation: number;
  /**
   * How many games have moved it.
   */
  games: number;
  /**
   * Why it is not ranked.
   */
  held_back?: HeldBack | null;
  /**
   * Oldest first: after each of the last 32 games, and after ever fewer of those before.
   */
  history: PastRating[];
  /**
   * Whether it is for PopOut.
   */
  pop_out?: boolean;
  /**
   * Whether the deviation is over 110.
   */
  provisional: boolean;
  /**
   * Its rank on the leaderboard, or the one that it would have if the player joined. Absent if it
   * is held back, or further down than 10,000.
   */
  rank?: number | null;
  /**
   * By Glicko-2, from 1500.
   */
  rating: number;
}
/**
 * A rating just after one game.
 */
export interface PastRating {
  /**
   * When that game ended, in RFC 3339.
   */
  at: string;
  /**
   * What the rating became.
   */
  rating: number;
}
/**
 * What `/api/me/ratings` gives.
 */
export interface Careers {
  /**
   * The player's name on the leaderboards, if they have joined them.
   */
  listed_as?: Name | null;
  /**
   * The most played first.
   */
  ratings: Career[];
}
/**
 * A room that waits for the player alone. `join` accepts it.
 */
export interface Challenge {
  /**
   * Whose it is.
   */
  from: Challenger;
  /**
   * The room as it is now.
   */
  state: StateMessage;
}
/**
 * Whoever has made a challenge.
 */
export interface Challenger {
  /**
   * Their name in that room.
   */
  name: Name;
  /**
   * Their public id.
   */
  player: string;
}
/**
 * The room as it is now.
 */
export interface StateMessage {
  /**
   * The rows, top first: `.`, `1` or `2` for each column.
   *
   * @minItems 4
   * @maxItems 9
   */
  board:
    | [string, string, string, string]
    | [string, string, string, string, string]
    | [string, string, string, string, string, string]
    | [string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string];
  /**
   * By seat, whether its player said that it is a bot. Absent if neither did.
   *
   * @minItems 2
   * @maxItems 2
   */
  bots?: [boolean, boolean] | null;
  /**
   * Whether the room waits for one player, and takes no other.
   */
  challenge?: boolean;
  /**
   * `false` where nobody can chat, and otherwise absent.
   */
  chat?: boolean | null;
  /**
   * Present while one player is away, or stalls, and the other can claim the game now or soon.
   */
  claim?: Claim | null;
  /**
   * The clocks of a timed game.
   */
  clock?: ClockState | null;
  /**
   * In a patient room, the days for each move, if there is a limit.
   */
  days?: number | null;
  /**
   * The offer that was last turned down, until the next move, offer or game.
   */
  declined?: Offer | null;
  /**
   * The event that the game is part of.
   */
  event?: RoomCode | null;
  /**
   * Who will have seat 1. Present while the room waits, unless that is the host.
   */
  first?: First | null;
  /**
   * Present in a quick room or an event until both players have moved.
   */
  first_move?: FirstMove | null;
  /**
   * 1 for the room's first game, and one more after each restart.
   */
  game: number;
  /**
   * Present while those days run.
   */
  move_by?: MoveBy | null;
  /**
   * The moves, one character each: a column's digit for a drop, and `a` to `i` for a pop.
   */
  moves: string;
  /**
   * An offer that awaits an answer.
   */
  offer?: Offer | null;
  /**
   * After a balanced start, how many of the moves were there from the beginning.
   */
  opening?: number | null;
  /**
   * Whether this is a game for days or weeks, which cannot be claimed.
   */
  patient?: boolean;
  /**
   * Whether the mover's time stands because of an outage of the service.
   */
  paused?: boolean;
  /**
   * Seat 1, then seat 2 once it is taken.
   *
   * @minItems 2
   * @maxItems 2
   */
  players: [Player | null, Player | null];
  /**
   * Whether its creator has listed it in the lobby.
   */
  public?: boolean;
  /**
   * Whether a quick match made the room.
   */
  quick?: boolean;
  /**
   * Whether the result moves the players' ratings.
   */
  rated?: boolean;
  /**
   * By seat, in a rated game. A seat that is free or erased has none.
   *
   * @minItems 2
   * @maxItems 2
   */
  ratings?: [SeatRating | null, SeatRating | null] | null;
  /**
   * How the game ended.
   */
  result?: GameResult | null;
  /**
   * The room's code.
   */
  room: RoomCode;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * How many sockets are watching.
   */
  spectators: number;
  /**
   * Where the game stands.
   */
  status: Status;
  /**
   * Whether the players changed seats after the first disc.
   */
  swapped?: boolean;
  /**
   * The seat to move, during play.
   */
  turn?: Seat | null;
  type: 'state';
  /**
   * Grows with every stored change. A change of presence alone repeats it.
   */
  version: number;
}
/**
 * The countdown to a `claim`.
 */
export interface Claim {
  /**
   * The seat that may claim.
   */
  by: Seat;
  /**
   * Time left to wait at the moment of sending; 0 when the claim would succeed.
   */
  in_ms: number;
}
/**
 * The clocks at the moment of sending.
 */
export interface ClockState {
  increment_s: number;
  initial_s: number;
  /**
   * Time left for seat 1 and seat 2.
   *
   * @minItems 2
   * @maxItems 2
   */
  remaining_ms: [number, number];
  /**
   * The seat whose time is running down.
   */
  running?: Seat | null;
}
/**
 * A proposal from one player to the other.
 */
export interface Offer {
  /**
   * Who proposes it.
   */
  by: Seat;
  /**
   * What is proposed.
   */
  kind: OfferKind;
}
/**
 * The countdown to a player's first move. When it ends, a quick game is called off, and an
 * event's game is lost.
 */
export interface FirstMove {
  /**
   * Time left at the moment of sending.
   */
  in_ms: number;
  /**
   * The seat that must move.
   */
  seat: Seat;
}
/**
 * The countdown to a move in a game of days a move. When it ends, the game is lost on time.
 */
export interface MoveBy {
  /**
   * Time left at the moment of sending.
   */
  in_ms: number;
  /**
   * The seat that must move.
   */
  seat: Seat;
}
/**
 * The person in a seat.
 */
export interface Player {
  /**
   * Whether any socket holds the seat.
   */
  connected: boolean;
  /**
   * Whether they have been erased or removed, so that nobody will hold the seat again.
   */
  gone?: boolean;
  /**
   * As they gave it.
   */
  name: Name;
  /**
   * Games won in this room, in either seat.
   */
  wins: number;
}
/**
 * The rating of whoever has a seat in a rated game.
 */
export interface SeatRating {
  /**
   * By how much the result has moved it.
   */
  change?: number | null;
  /**
   * Whether its deviation is over 110.
   */
  provisional: boolean;
  /**
   * As the game began or, once the result has moved it, after that.
   */
  rating: number;
}
/**
 * How a game ended.
 */
export interface GameResult {
  /**
   * Each cell that is in a winning line.
   */
  line: Cell[];
  /**
   * What ended it.
   */
  reason: Reason;
  /**
   * `null` for a draw, and for a game that was called off.
   */
  winner?: Seat | null;
}
/**
 * What a game is played by. Four in a row wins under all rules.
 */
export interface Rules {
  /**
   * How wide the board is.
   */
  columns?: number;
  /**
   * Whether a player may take one of their own discs from the bottom of a column.
   */
  pop_out?: boolean;
  /**
   * How high it is.
   */
  rows?: number;
  /**
   * How a game begins.
   */
  start?: Start;
}
/**
 * One line of chat.
 */
export interface ChatLine {
  /**
   * The speaker's name.
   */
  name: Name;
  /**
   * `null` for a spectator.
   */
  seat?: Seat | null;
  /**
   * What they said.
   */
  text: ChatText;
}
/**
 * The players' last 50 lines of chat.
 */
export interface ChatLog {
  /**
   * Oldest first, each with the seat that its speaker holds now.
   */
  lines: ChatLine[];
}
/**
 * What the players have said so far. It follows a player's first state, if they have said
 * anything, and comes again when lines have been erased.
 */
export interface ChatLogMessage {
  /**
   * Oldest first, each with the seat that its speaker holds now.
   */
  lines: ChatLine[];
  type: 'chat_log';
}
/**
 * Someone spoke. Players hear only players, and spectators only spectators.
 */
export interface ChatMessage {
  /**
   * The speaker's name.
   */
  name: Name;
  /**
   * `null` for a spectator.
   */
  seat?: Seat | null;
  /**
   * What they said.
   */
  text: ChatText;
  type: 'chat';
}
/**
 * Says something to the players or, as a spectator, to the spectators.
 */
export interface ChatRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * A number that a player makes up for the line, which makes this safe to repeat.
   */
  line_id?: number | null;
  /**
   * The line.
   */
  text: ChatText;
  type: 'chat';
}
/**
 * Wins against an opponent who has been away, or has stalled, for too long.
 */
export interface ClaimRequest {
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'claim';
}
/**
 * Opens a room and takes seat 1.
 */
export interface CreateRequest {
  /**
   * Absent for an untimed game.
   */
  clock?: TimeControl | null;
  /**
   * In a patient room, the days for each move.
   */
  days?: number | null;
  /**
   * Who has seat 1 once the guest has come. Absent for the host.
   */
  first?: First | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * The creator's name.
   */
  name?: Name | null;
  /**
   * 22 to 128 secret characters to be the seat's token, which makes this safe to repeat.
   */
  new_token?: Token | null;
  /**
   * The id of a player to challenge, who alone can take the free seat.
   */
  opponent?: string | null;
  /**
   * Whether it is a game for days or weeks, with no clock and no claims.
   */
  patient?: boolean | null;
  /**
   * Whether the lobby lists the room.
   */
  public?: boolean | null;
  /**
   * Whether results move the players' ratings. Both seats then need `hello` first.
   */
  rated?: boolean | null;
  /**
   * Absent for the ordinary rules.
   */
  rules?: Rules | null;
  type: 'create';
}
/**
 * Each player's time: a starting amount, and a gain after each timed move.
 */
export interface TimeControl {
  increment_s: number;
  initial_s: number;
}
/**
 * Turns down the opponent's offer, or withdraws one's own.
 */
export interface DeclineRequest {
  /**
   * Refuses this as `no_offer` unless this seat made the open offer.
   */
  by?: Seat | null;
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * Refuses this as `no_offer` unless the open offer is of this kind.
   */
  kind?: OfferKind | null;
  type: 'decline';
}
/**
 * A browser that is sent notices.
 */
export interface Device {
  /**
   * When it subscribed, in RFC 3339.
   */
  added_at: string;
  /**
   * The first 32 hexadecimal digits of its endpoint's SHA-256.
   */
  id: string;
  /**
   * What it has called itself, if anything.
   */
  label?: string | null;
}
/**
 * A player's subscriptions, as `/api/me/push` gives them.
 */
export interface Devices {
  /**
   * Oldest first.
   */
  devices: Device[];
}
/**
 * Offers a draw, or accepts one. From the mover on a full PopOut board, it ends the game.
 */
export interface DrawRequest {
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'draw';
}
/**
 * Enters an event, or comes back to it. The socket is then taken to each of its games.
 */
export interface EnterRequest {
  /**
   * An event's code or link.
   */
  event: string;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * The name for a new entrant. Before the start it also corrects that of one who is back.
   */
  name?: Name | null;
  /**
   * 22 to 128 secret characters to be the entrant's token, which makes this safe to repeat.
   */
  new_token?: Token | null;
  /**
   * Refuses this as `not_entered` instead of making a new entrant.
   */
  only_resume?: boolean | null;
  /**
   * The token of an entrant who entered before.
   */
  token?: Token | null;
  type: 'enter';
}
/**
 * A socket's place in an event.
 */
export interface Entered {
  /**
   * The entrant's number.
   */
  entrant: number;
  /**
   * The event's code.
   */
  event: RoomCode;
  /**
   * The secret that enters as this entrant again.
   */
  token: Token;
}
/**
 * The answer to `enter`. An `event` follows.
 */
export interface EnteredMessage {
  /**
   * The entrant's number.
   */
  entrant: number;
  /**
   * The event's code.
   */
  event: RoomCode;
  /**
   * The secret that enters as this entrant again.
   */
  token: Token;
  type: 'entered';
}
/**
 * One of an event's entrants.
 */
export interface EnteredName {
  /**
   * Their number in the event.
   */
  entrant: number;
  /**
   * Their name there.
   */
  name: string;
}
/**
 * A message was refused.
 */
export interface ErrorMessage {
  /**
   * The cause, for programs.
   */
  code: ErrorCode;
  /**
   * The `id` of the refused message.
   */
  id?: number | null;
  /**
   * The cause, for people.
   */
  message: string;
  /**
   * How long to wait before trying again.
   */
  retry_after_ms?: number | null;
  type: 'error';
}
/**
 * A refusal. Nothing has changed, unless the code is `unavailable`.
 */
export interface ErrorReply {
  /**
   * The cause, for programs.
   */
  code: ErrorCode;
  /**
   * The `id` of the refused message.
   */
  id?: number | null;
  /**
   * The cause, for people.
   */
  message: string;
  /**
   * How long to wait before trying again.
   */
  retry_after_ms?: number | null;
}
/**
 * A game of an event.
 */
export interface EventGame {
  /**
   * Whether it counts for nobody, since one of the two left a round robin early.
   */
  annulled?: boolean;
  /**
   * Whether the organiser has set its points.
   */
  corrected?: boolean;
  /**
   * The entrants in seat 1 and seat 2, after any swap.
   *
   * @minItems 2
   * @maxItems 2
   */
  entrants: [number, number];
  /**
   * Why it was not played out.
   */
  forfeit?: Forfeit | null;
  /**
   * The moves, one character each: a column's digit for a drop, and `a` to `i` for a pop.
   */
  moves: string;
  /**
   * After a balanced start, how many of the moves were there from the beginning.
   */
  opening?: number | null;
  /**
   * What it gives each seat, if it is `corrected` or `annulled`.
   *
   * @minItems 2
   * @maxItems 2
   */
  points?: [number, number] | null;
  /**
   * The path of its replay, if it was played in a room and has a result there.
   */
  replay?: string | null;
  /**
   * `null` in play. `abandoned` with no winner is worth nothing.
   */
  result?: GameResult | null;
  /**
   * Its room. A game that was forfeited before it began has only the code.
   */
  room: RoomCode;
  /**
   * Its round. An arena has none.
   */
  round?: number | null;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * Whether the players changed seats after the first disc.
   */
  swapped?: boolean;
  /**
   * Whether it follows a level match of a knock-out, on half the clock.
   */
  tie_break?: boolean;
}
/**
 * One page of `/api/events/{event}/games`.
 */
export interface EventGames {
  /**
   * In the order paired.
   */
  games: EventGame[];
  /**
   * Pass it as `before` for the next page. `null` on the last one.
   */
  next?: string | null;
}
/**
 * Word that a socket no longer takes part in an event, or follows it.
 */
export interface EventLeft {
  /**
   * The event's code.
   */
  event: RoomCode;
  /**
   * Why.
   */
  reason: LeftBecause;
}
/**
 * The socket's entrant has gone, or its event has been deleted.
 */
export interface EventLeftMessage {
  /**
   * The event's code.
   */
  event: RoomCode;
  /**
   * Why.
   */
  reason: LeftBecause;
  type: 'event_left';
}
/**
 * An event that a player has entered or organises, or that is part of a series.
 */
export interface EventListing {
  /**
   * Its code.
   */
  event: RoomCode;
  /**
   * Its name.
   */
  name: EventName;
  /**
   * How far it has come.
   */
  status: EventStatus;
}
/**
 * The games of two entrants in one round.
 */
export interface EventMatch {
  /**
   * Whether the organiser has overridden the points of one of its games.
   */
  corrected?: boolean;
  /**
   * Absent unless it took more than the points of its first two games.
   */
  decided_by?: DecidedBy | null;
  /**
   * The second is `null` for a bye.
   *
   * @minItems 2
   * @maxItems 2
   */
  entrants: [number | null, number | null];
  /**
   * How many of its games have been paired.
   */
  games: number;
  /**
   * What each has scored in it so far.
   *
   * @minItems 2
   * @maxItems 2
   */
  points: [number, number];
  /**
   * The room of its game in play.
   */
  room?: RoomCode | null;
  /**
   * The entrant who goes on in a knock-out. `null` until that is known, and in a Swiss.
   */
  winner?: number | null;
}
/**
 * The event that the socket has entered or follows, as it is now.
 */
export interface EventMessage {
  /**
   * The rooms of up to eight games in play, those of the best-ranked entrants first.
   */
  boards: RoomCode[];
  /**
   * A knock-out's matches in each round that has begun. A message leaves a round of over 32 empty.
   */
  bracket?: EventMatch[][] | null;
  /**
   * Whether its rooms have chat.
   */
  chat: boolean;
  /**
   * The time control of its games.
   */
  clock: TimeControl;
  /**
   * How many games have had their points set by the organiser, if any have.
   */
  corrections?: number | null;
  /**
   * Why it stopped pairing before it had run its course.
   */
  cut_short?: CutShort | null;
  /**
   * For how long an arena pairs its entrants.
   */
  duration_s?: number | null;
  /**
   * The time that a running arena has left, as of sending.
   */
  ends_in_ms?: number | null;
  /**
   * How many entrants it has.
   */
  entrants: number;
  /**
   * Whether it takes new entrants, if it has room.
   */
  entry_open?: boolean;
  /**
   * Its code, which no room has.
   */
  event: RoomCode;
  /**
   * Whether it only waits for the games in play to end.
   */
  finishing?: boolean;
  /**
   * How its entrants are paired.
   */
  format: Format;
  /**
   * How many games have been paired.
   */
  games: number;
  /**
   * Whether its organiser keeps new games from starting.
   */
  held?: boolean;
  /**
   * What its organiser calls it.
   */
  name: EventName;
  /**
   * Where its entrants' names come from.
   */
  names: Naming;
  /**
   * The event that was made to follow it, which may have been deleted since.
   */
  next?: RoomCode | null;
  /**
   * Between two rounds, the time until the next, as of sending.
   */
  next_round_in_ms?: number | null;
  /**
   * How many games are in play.
   */
  playing: number;
  /**
   * Whether its games move the entrants' ratings.
   */
  rated?: boolean;
  /**
   * The pause after a game.
   */
  rest_s: number;
  /**
   * The latest round that has begun, from 1. An arena has none.
   */
  round?: number | null;
  /**
   * How many rounds it has. Only a Swiss knows that before its start.
   */
  rounds?: number | null;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * The code of the first event of its series, once it is part of one.
   */
  series?: RoomCode | null;
  /**
   * By rank. A message has the first 100, and then the entrant's own row if it is further down.
   */
  standings: EventRow[];
  /**
   * When it starts by itself, in RFC 3339.
   */
  starts_at?: string | null;
  /**
   * The time until then, as of sending, while it waits.
   */
  starts_in_ms?: number | null;
  /**
   * How far it has come.
   */
  status: EventStatus;
  type: 'event';
  /**
   * In a message to an entrant, their own row and what they wait for.
   */
  you?: You | null;
}
/**
 * One entrant in the standings.
 */
export interface EventRow {
  /**
   * Whether they have no socket, in an event that is not over.
   */
  absent?: boolean;
  /**
   * Whether they left a round robin so early that their games count for nobody.
   */
  annulled?: boolean;
  /**
   * Whether their player said that it is a bot.
   */
  bot?: boolean;
  /**
   * The round of a Swiss in which they had a bye.
   */
  bye?: number | null;
  /**
   * Whether the organiser has set the points of one of their games.
   */
  corrected?: boolean;
  /**
   * Whether they have lost a match of a knock-out.
   */
  eliminated?: boolean;
  /**
   * Their number, from 1 in the order of entry.
   */
  entrant: number;
  /**
   * Whether their player has been erased, so that the name is not theirs.
   */
  erased?: boolean;
  /**
   * Games lost.
   */
  lost: number;
  /**
   * Their name in this event.
   */
  name: Name;
  /**
   * Whether they are not being paired.
   */
  paused?: boolean;
  /**
   * Two for a win, one for a tie and four for a bye in a Swiss.
   */
  points: number;
  /**
   * From 1. Equal entrants share one.
   */
  rank: number;
  /**
   * The room of their game in play.
   */
  room?: RoomCode | null;
  /**
   * Their seed in a knock-out that has started, from 1.
   */
  seed?: number | null;
  /**
   * The sum, over their games, of the points scored times that opponent's points.
   */
  sonneborn_berger: number;
  /**
   * Games drawn.
   */
  tied: number;
  /**
   * Whether they rank last for not having played.
   */
  unplayed?: boolean;
  /**
   * Whether they have left since the start.
   */
  withdrawn?: boolean;
  /**
   * Games won.
   */
  won: number;
}
/**
 * An entrant's own place in an event.
 */
export interface You {
  /**
   * Whether they have no socket, in an event that is not over.
   */
  absent?: boolean;
  /**
   * Whether they left a round robin so early that their games count for nobody.
   */
  annulled?: boolean;
  /**
   * Whether their player said that it is a bot.
   */
  bot?: boolean;
  /**
   * The round of a Swiss in which they had a bye.
   */
  bye?: number | null;
  /**
   * Whether the organiser has set the points of one of their games.
   */
  corrected?: boolean;
  /**
   * Whether they have lost a match of a knock-out.
   */
  eliminated?: boolean;
  /**
   * Their number, from 1 in the order of entry.
   */
  entrant: number;
  /**
   * Whether their player has been erased, so that the name is not theirs.
   */
  erased?: boolean;
  /**
   * The room of their latest finished game.
   */
  last_room?: RoomCode | null;
  /**
   * Games lost.
   */
  lost: number;
  /**
   * Their match in the present round of a Swiss or a knock-out.
   */
  match?: EventMatch | null;
  /**
   * Their name in this event.
   */
  name: Name;
  /**
   * Whether they are not being paired.
   */
  paused?: boolean;
  /**
   * Two for a win, one for a tie and four for a bye in a Swiss.
   */
  points: number;
  /**
   * From 1. Equal entrants share one.
   */
  rank: number;
  /**
   * The time that a `rest` or a `rate_limit` has left, as of sending.
   */
  rest_ms?: number | null;
  /**
   * The room of their game in play.
   */
  room?: RoomCode | null;
  /**
   * Their seed in a knock-out that has started, from 1.
   */
  seed?: number | null;
  /**
   * The sum, over their games, of the points scored times that opponent's points.
   */
  sonneborn_berger: number;
  /**
   * Games drawn.
   */
  tied: number;
  /**
   * Whether they rank last for not having played.
   */
  unplayed?: boolean;
  /**
   * Absent while they play, and once the event is over.
   */
  waiting?: Waiting | null;
  /**
   * Whether they have left since the start.
   */
  withdrawn?: boolean;
  /**
   * Games won.
   */
  won: number;
}
/**
 * An event at one moment, as `/api/events/{event}` and the `event` message give it.
 */
export interface EventView {
  /**
   * The rooms of up to eight games in play, those of the best-ranked entrants first.
   */
  boards: RoomCode[];
  /**
   * A knock-out's matches in each round that has begun. A message leaves a round of over 32 empty.
   */
  bracket?: EventMatch[][] | null;
  /**
   * Whether its rooms have chat.
   */
  chat: boolean;
  /**
   * The time control of its games.
   */
  clock: TimeControl;
  /**
   * How many games have had their points set by the organiser, if any have.
   */
  corrections?: number | null;
  /**
   * Why it stopped pairing before it had run its course.
   */
  cut_short?: CutShort | null;
  /**
   * For how long an arena pairs its entrants.
   */
  duration_s?: number | null;
  /**
   * The time that a running arena has left, as of sending.
   */
  ends_in_ms?: number | null;
  /**
   * How many entrants it has.
   */
  entrants: number;
  /**
   * Whether it takes new entrants, if it has room.
   */
  entry_open?: boolean;
  /**
   * Its code, which no room has.
   */
  event: RoomCode;
  /**
   * Whether it only waits for the games in play to end.
   */
  finishing?: boolean;
  /**
   * How its entrants are paired.
   */
  format: Format;
  /**
   * How many games have been paired.
   */
  games: number;
  /**
   * Whether its organiser keeps new games from starting.
   */
  held?: boolean;
  /**
   * What its organiser calls it.
   */
  name: EventName;
  /**
   * Where its entrants' names come from.
   */
  names: Naming;
  /**
   * The event that was made to follow it, which may have been deleted since.
   */
  next?: RoomCode | null;
  /**
   * Between two rounds, the time until the next, as of sending.
   */
  next_round_in_ms?: number | null;
  /**
   * How many games are in play.
   */
  playing: number;
  /**
   * Whether its games move the entrants' ratings.
   */
  rated?: boolean;
  /**
   * The pause after a game.
   */
  rest_s: number;
  /**
   * The latest round that has begun, from 1. An arena has none.
   */
  round?: number | null;
  /**
   * How many rounds it has. Only a Swiss knows that before its start.
   */
  rounds?: number | null;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * The code of the first event of its series, once it is part of one.
   */
  series?: RoomCode | null;
  /**
   * By rank. A message has the first 100, and then the entrant's own row if it is further down.
   */
  standings: EventRow[];
  /**
   * When it starts by itself, in RFC 3339.
   */
  starts_at?: string | null;
  /**
   * The time until then, as of sending, while it waits.
   */
  starts_in_ms?: number | null;
  /**
   * How far it has come.
   */
  status: EventStatus;
  /**
   * In a message to an entrant, their own row and what they wait for.
   */
  you?: You | null;
}
/**
 * The answer of `/admin/rooms`.
 */
export interface Findings {
  /**
   * The names of events and of entrants.
   */
  events?: FoundInEvent[];
  /**
   * The names on the leaderboards.
   */
  listings?: FoundListing[];
  /**
   * Whether the search was cut short.
   */
  more?: boolean;
  /**
   * In the order of their codes.
   */
  rooms: Found[];
}
/**
 * The name of an event, or of one of its entrants.
 */
export interface FoundInEvent {
  /**
   * The entrant's number. Absent for the event's own name.
   */
  entrant?: number | null;
  /**
   * The event's code.
   */
  event: RoomCode;
  /**
   * The name that has the text.
   */
  name: string;
}
/**
 * A name on the leaderboards.
 */
export interface FoundListing {
  /**
   * The name that has the text.
   */
  name: string;
  /**
   * Its player's id.
   */
  player: string;
}
/**
 * A room with the text in its chat, or in a name now or in one of its finished games.
 */
export interface Found {
  /**
   * The last three lines that have the text.
   */
  lines?: ChatLine[];
  /**
   * The names by seat. A room that waits has no second.
   *
   * @minItems 2
   * @maxItems 2
   */
  players: [string | null, string | null];
  /**
   * Its code.
   */
  room: RoomCode;
}
/**
 * A game with a result, as `/api/rooms/{room}/games/{game}` gives it.
 */
export interface FinishedGame {
  /**
   * By seat, whether its player said that it is a bot. Absent if neither did.
   *
   * @minItems 2
   * @maxItems 2
   */
  bots?: [boolean, boolean] | null;
  /**
   * The clocks as the game ended. Absent if it was untimed, or was stored without them.
   */
  clock?: ClockState | null;
  /**
   * The days for each move, if it had them.
   */
  days?: number | null;
  /**
   * When it ended, in RFC 3339.
   */
  ended_at: string;
  /**
   * The event that it was part of.
   */
  event?: RoomCode | null;
  /**
   * Its number in that room.
   */
  game: number;
  /**
   * The moves, one character each: a column's digit for a drop, and `a` to `i` for a pop.
   */
  moves: string;
  /**
   * After a balanced start, how many of the moves were there from the beginning.
   */
  opening?: number | null;
  /**
   * Whether its room was patient. Older games do not say.
   */
  patient?: boolean;
  /**
   * The names in seat 1 and seat 2 of that game.
   *
   * @minItems 2
   * @maxItems 2
   */
  players: [Name, Name];
  /**
   * Whether the result moves the players' ratings.
   */
  rated?: boolean;
  /**
   * By seat, in a rated game. A seat that is free or erased has none.
   *
   * @minItems 2
   * @maxItems 2
   */
  ratings?: [SeatRating | null, SeatRating | null] | null;
  /**
   * How it ended.
   */
  result: GameResult;
  /**
   * The room it was played in.
   */
  room: RoomCode;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * Whether the players changed seats after the first disc.
   */
  swapped?: boolean;
}
/**
 * Follows an event, in place of any that the socket has entered or followed.
 */
export interface FollowRequest {
  /**
   * An event's code or link.
   */
  event: string;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'follow';
}
/**
 * A player's place in a room.
 */
export interface HeldSeat {
  /**
   * When it was opened or last had a move, an offer or a result, in RFC 3339.
   */
  changed_at: string;
  /**
   * The id of the player in the other seat, or of the one who is challenged.
   */
  opponent?: string | null;
  /**
   * The seat that they hold now.
   */
  seat: Seat;
  /**
   * The room as it is now.
   */
  state: StateMessage;
}
/**
 * Says whose socket this is. The seats that it then takes or resumes are that player's.
 */
export interface HelloRequest {
  /**
   * Whether a program plays, which `state.bots` then shows.
   */
  bot?: boolean | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * 22 to 128 secret characters. Whoever holds them is the player.
   */
  key: Token;
  type: 'hello';
}
/**
 * One page of `/api/me/games`.
 */
export interface History {
  /**
   * Newest first.
   */
  games: PlayedGame[];
  /**
   * Pass it as `before` for the next page. `null` on the last one.
   */
  next?: string | null;
}
/**
 * A finished game of a player's.
 */
export interface PlayedGame {
  /**
   * By seat, whether its player said that it is a bot. Absent if neither did.
   *
   * @minItems 2
   * @maxItems 2
   */
  bots?: [boolean, boolean] | null;
  /**
   * The clocks as the game ended. Absent if it was untimed, or was stored without them.
   */
  clock?: ClockState | null;
  /**
   * The days for each move, if it had them.
   */
  days?: number | null;
  /**
   * When it ended, in RFC 3339.
   */
  ended_at: string;
  /**
   * The event that it was part of.
   */
  event?: RoomCode | null;
  /**
   * Its number in that room.
   */
  game: number;
  /**
   * The moves, one character each: a column's digit for a drop, and `a` to `i` for a pop.
   */
  moves: string;
  /**
   * After a balanced start, how many of the moves were there from the beginning.
   */
  opening?: number | null;
  /**
   * The id of the other player, if they have a key. Only the route of a single game gives it.
   */
  opponent?: string | null;
  /**
   * Whether its room was patient. Older games do not say.
   */
  patient?: boolean;
  /**
   * The names in seat 1 and seat 2 of that game.
   *
   * @minItems 2
   * @maxItems 2
   */
  players: [Name, Name];
  /**
   * Whether the result moves the players' ratings.
   */
  rated?: boolean;
  /**
   * By seat, in a rated game. A seat that is free or erased has none.
   *
   * @minItems 2
   * @maxItems 2
   */
  ratings?: [SeatRating | null, SeatRating | null] | null;
  /**
   * How it ended.
   */
  result: GameResult;
  /**
   * The room it was played in.
   */
  room: RoomCode;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * The seat that the player had in it.
   */
  seat: Seat;
  /**
   * Whether the players changed seats after the first disc.
   */
  swapped?: boolean;
}
/**
 * Takes the free seat, or a seat held before: by its token or, after `hello`, as its player.
 */
export interface JoinRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * The name for a newly taken seat.
   */
  name?: Name | null;
  /**
   * 22 to 128 secret characters to be the seat's token, which makes this safe to repeat.
   */
  new_token?: Token | null;
  /**
   * Refuses this as `not_a_player` instead of taking the free seat.
   */
  only_resume?: boolean | null;
  /**
   * A room code or an invite link.
   */
  room: string;
  /**
   * The token of a seat held before.
   */
  token?: Token | null;
  type: 'join';
}
/**
 * A socket's place in a room.
 */
export interface Joined {
  /**
   * The room's code.
   */
  room: RoomCode;
  /**
   * `null` for a spectator.
   */
  seat?: Seat | null;
  /**
   * The secret that takes the seat again. `null` for a spectator.
   */
  token?: Token | null;
}
/**
 * The socket has entered a room, or its seat has changed. A state follows.
 */
export interface JoinedMessage {
  /**
   * The room's code.
   */
  room: RoomCode;
  /**
   * `null` for a spectator.
   */
  seat?: Seat | null;
  /**
   * The secret that takes the seat again. `null` for a spectator.
   */
  token?: Token | null;
  type: 'joined';
}
/**
 * One row of a leaderboard.
 */
export interface Leader {
  /**
   * How many games have moved it.
   */
  games: number;
  /**
   * The name under which they have joined.
   */
  name: Name;
  /**
   * From 1.
   */
  rank: number;
  /**
   * Their rating on this board.
   */
  rating: number;
}
/**
 * What `/api/leaders` gives.
 */
export interface Leaders {
  /**
   * The best 100, by rank.
   */
  leaders: Leader[];
}
/**
 * Leaves the room. The seat stays its token's.
 */
export interface LeaveRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'leave';
}
/**
 * The answer to `leave`, or word that the room has been closed or the socket's seat erased.
 */
export interface LeftMessage {
  type: 'left';
}
/**
 * A public room in the lobby, with the fields of its state.
 */
export interface Listing {
  /**
   * By seat, whether its player said that it is a bot. Absent if neither did.
   *
   * @minItems 2
   * @maxItems 2
   */
  bots?: [boolean, boolean] | null;
  /**
   * The clocks of a timed game.
   */
  clock?: ClockState | null;
  /**
   * In a patient room, the days for each move, if there is a limit.
   */
  days?: number | null;
  /**
   * Seat 1, then seat 2 once it is taken.
   *
   * @minItems 2
   * @maxItems 2
   */
  players: [Player | null, Player | null];
  /**
   * Whether the result moves the players' ratings.
   */
  rated?: boolean;
  /**
   * By seat, in a rated game. A seat that is free or erased has none.
   *
   * @minItems 2
   * @maxItems 2
   */
  ratings?: [SeatRating | null, SeatRating | null] | null;
  /**
   * The room's code.
   */
  room: RoomCode;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * How many sockets are watching.
   */
  spectators: number;
  /**
   * Where the game stands.
   */
  status: Status;
}
/**
 * The public rooms.
 */
export interface LobbyMessage {
  /**
   * Up to 50 that wait for a player, then the most watched: 100 at most.
   */
  rooms: Listing[];
  type: 'lobby';
}
/**
 * Follows the list of public rooms until the socket next enters a room.
 */
export interface LobbyRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'lobby';
}
/**
 * Drops a disc or, in PopOut, takes one out.
 */
export interface MoveRequest {
  /**
   * From 1, on the left.
   */
  column: number;
  /**
   * Refuses the move as `stale` unless this is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * Refuses the move as `stale` unless this many have been made.
   */
  ply?: number | null;
  /**
   * Whether to take the mover's disc from the bottom of the column.
   */
  pop?: boolean | null;
  type: 'move';
}
/**
 * The content of a push message.
 */
export interface Notice {
  /**
   * Whether that is a bot.
   */
  bot?: boolean;
  /**
   * The event, or that of the room.
   */
  event?: RoomCode | null;
  /**
   * In a game of days a move, the time that the player has left, as of sending.
   */
  in_ms?: number | null;
  /**
   * What has happened.
   */
  kind: NoticeKind;
  /**
   * The opponent, or the challenger.
   */
  name?: Name | null;
  /**
   * For an `offer`, what is offered.
   */
  offer?: OfferKind | null;
  /**
   * The room in which it has. Absent for an `event`.
   */
  room?: RoomCode | null;
  /**
   * For an `event`, its name.
   */
  title?: EventName | null;
  /**
   * Whether the player is to move.
   */
  to_move?: boolean;
}
/**
 * Someone whom a player has played.
 */
export interface Opponent {
  /**
   * Whether they have played the player as a bot.
   */
  bot?: boolean;
  /**
   * Games lost.
   */
  lost: number;
  /**
   * Their name in the latest game between the two.
   */
  name: Name;
  /**
   * Their public id.
   */
  player: string;
  /**
   * Those of the latest game between the two. Absent if it was an ordinary one with no clock.
   */
  settings?: Settings | null;
  /**
   * Games drawn.
   */
  tied: number;
  /**
   * Games won.
   */
  won: number;
}
/**
 * The fields of a `create` that makes the same kind of game again.
 */
export interface Settings {
  /**
   * Absent for an untimed game.
   */
  clock?: TimeControl | null;
  /**
   * The days for each move, if there is a limit.
   */
  days?: number | null;
  /**
   * Whether it is a game for days or weeks.
   */
  patient?: boolean;
  /**
   * Whether the result moves the players' ratings.
   */
  rated?: boolean;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
}
/**
 * A player's rooms and record, as `/api/me` gives them.
 */
export interface Overview {
  /**
   * The ids of the players whom they have blocked.
   */
  blocked?: string[];
  /**
   * The challenges that wait for the player's answer, newest first.
   */
  challenges?: Challenge[];
  /**
   * The events that they have entered and that are not over.
   */
  events?: EventListing[];
  /**
   * The opponents who have a key, the most played first.
   */
  opponents: Opponent[];
  /**
   * The events whose organiser they are. Those that are over come last.
   */
  organised?: EventListing[];
  /**
   * The player's public id.
   */
  player: string;
  /**
   * One for each board on which they have played a rated game, the most played first.
   */
  ratings?: BoardRating[];
  /**
   * Over all of the player's finished games.
   */
  record: Tally;
  /**
   * Present while the operator has restricted them.
   */
  restricted?: Restricted | null;
  /**
   * Those that wait, are in play or have an open offer. Those on the player's turn come first.
   */
  rooms: HeldSeat[];
}
/**
 * Finished games by their result, from one player's side.
 */
export interface Tally {
  /**
   * Games lost.
   */
  lost: number;
  /**
   * Games drawn.
   */
  tied: number;
  /**
   * Games won.
   */
  won: number;
}
/**
 * A restriction, as a player who is under it sees it.
 */
export interface Restricted {
  /**
   * Whether its cause is only that their key was first used at a restricted player's address.
   */
  by_address?: boolean;
  /**
   * When it ends, in RFC 3339.
   */
  until: string;
}
/**
 * Stops or resumes being paired in an arena.
 */
export interface PauseRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * Whether to stop.
   */
  paused: boolean;
  type: 'pause';
}
/**
 * Asks for a `pong`.
 */
export interface PingRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'ping';
}
/**
 * The answer to `ping`.
 */
export interface PongMessage {
  type: 'pong';
}
/**
 * Meets whoever has waited longest for the same clock and rules, or starts waiting.
 */
export interface QuickRequest {
  /**
   * Absent for an untimed game.
   */
  clock?: TimeControl | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * The sender's name.
   */
  name?: Name | null;
  /**
   * 22 to 128 secret characters to be the seat's token, which makes this safe to repeat.
   */
  new_token?: Token | null;
  /**
   * Whether to meet only someone who also wants a rated game. It needs `hello` first.
   */
  rated?: boolean | null;
  /**
   * Absent for the ordinary rules.
   */
  rules?: Rules | null;
  type: 'quick';
}
/**
 * Changes the sender's name in this room. Finished games keep the name that they ended with.
 */
export interface RenameRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * The new name.
   */
  name: Name;
  type: 'rename';
}
/**
 * A report that waits for the operator.
 */
export interface Report {
  /**
   * An event's entrants, by number.
   */
  entrants?: EnteredName[];
  /**
   * The code, if it is an event.
   */
  event?: RoomCode | null;
  /**
   * Its number.
   */
  id: number;
  /**
   * The players' chat, oldest first.
   */
  lines?: ChatLine[];
  /**
   * When it was made, in RFC 3339.
   */
  made_at: string;
  /**
   * An event's name.
   */
  name?: string | null;
  /**
   * A room's players, by seat.
   */
  players?: SeatedName[];
  /**
   * The code, if it is a room.
   */
  room?: RoomCode | null;
  /**
   * What the reporter wrote. It may be empty.
   */
  text: string;
}
/**
 * One of a room's two people.
 */
export interface SeatedName {
  /**
   * Whether they opened the room. That never changes.
   */
  host: boolean;
  /**
   * Their name there.
   */
  name: string;
  /**
   * It changes with each rematch.
   */
  seat: Seat;
}
/**
 * One page of `/admin/reports`.
 */
export interface Reports {
  /**
   * Pass it as `before` for the next page. Absent on the last one.
   */
  next?: string | null;
  /**
   * Newest first.
   */
  reports: Report[];
}
/**
 * Enters a room as a spectator.
 */
export interface WatchRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * The name on the spectator's chat lines.
   */
  name?: Name | null;
  /**
   * A room code or an invite link.
   */
  room: string;
  type: 'watch';
}
/**
 * Under the swap rule, changes seats instead of answering the first disc.
 */
export interface SwapRequest {
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'swap';
}
/**
 * Offers to take back the sender's last move with any reply to it, or accepts such an offer.
 */
export interface TakebackRequest {
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * Refuses this as `stale` unless this many moves have been made.
   */
  ply?: number | null;
  type: 'takeback';
}
/**
 * Gives up the game.
 */
export interface ResignRequest {
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'resign';
}
/**
 * Offers a new game, or accepts one.
 */
export interface RestartRequest {
  /**
   * Refuses this as `stale` unless it is the room's game number.
   */
  game?: number | null;
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'restart';
}
/**
 * Follows these rooms in place of any followed before, without entering them.
 */
export interface WallRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  /**
   * Up to 24 room codes or links. None ends the wall.
   *
   * @maxItems 24
   */
  rooms: string[];
  type: 'wall';
}
/**
 * Leaves the event that the socket has entered. After its start that is for good.
 */
export interface WithdrawRequest {
  /**
   * An integer that an `error` in answer repeats.
   */
  id?: number | null;
  /**
   * Refuses the message as `stale` if the socket is in another room, such as its next game's.
   */
  in_room?: RoomCode | null;
  type: 'withdraw';
}
/**
 * A restriction, as the operator sees it.
 */
export interface Restriction {
  /**
   * Until when it holds for new keys at the player's address. Absent if it does not.
   */
  address_until?: string | null;
  /**
   * The room or the event in which it was imposed.
   */
  code: RoomCode;
  /**
   * Its number.
   */
  id: number;
  /**
   * The player's name there. Absent if they had no key, or have been erased.
   */
  name?: string | null;
  /**
   * How many such keys it holds for.
   */
  new_keys: number;
  /**
   * When the last of it ends, in RFC 3339.
   */
  until: string;
}
/**
 * The answer of `/admin/restrictions`.
 */
export interface Restrictions {
  /**
   * The newest 1,000 that are in force.
   */
  restrictions: Restriction[];
}
/**
 * One page of `/api/rooms/{room}/games`.
 */
export interface RoomGames {
  /**
   * Newest first.
   */
  games: FinishedGame[];
  /**
   * Pass it as `before` for the next page. `null` on the last one.
   */
  next?: string | null;
}
/**
 * A series, as `/api/events/{event}/series` gives it.
 */
export interface Series {
  /**
   * The event to which that code leads on.
   */
  current: RoomCode;
  /**
   * Oldest first.
   */
  events: EventListing[];
  /**
   * The code of its first event, which leads here even when that event has gone.
   */
  series: RoomCode;
  /**
   * By rank.
   */
  standings: SeriesRow[];
}
/**
 * One member in the table of a series.
 */
export interface SeriesRow {
  /**
   * Whether their player said that it is a bot.
   */
  bot?: boolean;
  /**
   * Whether their player has been erased, so that the name is not theirs.
   */
  erased?: boolean;
  /**
   * How many of its events that have started they are in.
   */
  events: number;
  /**
   * Their number, which is the same in each event.
   */
  member: number;
  /**
   * Their name in their latest event.
   */
  name: Name;
  /**
   * Their points in all of its events.
   */
  points: number;
  /**
   * From 1. Equal points share one.
   */
  rank: number;
}
/**
 * The service as a whole, as `/api/server` gives it.
 */
export interface ServerInfo {
  /**
   * Whether people can chat.
   */
  chat: boolean;
  /**
   * Whether everyone is given a name, whatever they type.
   */
  generated_names: boolean;
  /**
   * The most of a move's round trip that is not charged to the clock.
   */
  max_lag_ms: number;
  /**
   * Whether the server has an admin token, without which nobody can read reports.
   */
  moderated?: boolean;
  /**
   * What its operator calls it.
   */
  name: string;
  /**
   * Open sockets, on all nodes.
   */
  online: number;
  /**
   * The public VAPID key, in base64url. Absent if notices are turned off.
   */
  push_key?: string | null;
  /**
   * People who wait for a quick match.
   */
  seeking: number;
}
/**
 * The answer to `hello`, and to the `rename` of a restricted player.
 */
export interface WelcomeMessage {
  /**
   * The player's public id, which gives access to nothing.
   */
  player: string;
  /**
   * Present while the operator has restricted them.
   */
  restricted?: Restricted | null;
  type: 'welcome';
}
/**
 * The answer to `wall`. It is sent again when one of the rooms is closed.
 */
export interface WallMessage {
  /**
   * Their codes in the order asked for, with `null` where there is no such room.
   */
  rooms: (RoomCode | null)[];
  type: 'wall';
}
/**
 * A room on the socket's wall, as it is now.
 */
export interface WallStateMessage {
  /**
   * The rows, top first: `.`, `1` or `2` for each column.
   *
   * @minItems 4
   * @maxItems 9
   */
  board:
    | [string, string, string, string]
    | [string, string, string, string, string]
    | [string, string, string, string, string, string]
    | [string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string];
  /**
   * By seat, whether its player said that it is a bot. Absent if neither did.
   *
   * @minItems 2
   * @maxItems 2
   */
  bots?: [boolean, boolean] | null;
  /**
   * Whether the room waits for one player, and takes no other.
   */
  challenge?: boolean;
  /**
   * `false` where nobody can chat, and otherwise absent.
   */
  chat?: boolean | null;
  /**
   * Present while one player is away, or stalls, and the other can claim the game now or soon.
   */
  claim?: Claim | null;
  /**
   * The clocks of a timed game.
   */
  clock?: ClockState | null;
  /**
   * In a patient room, the days for each move, if there is a limit.
   */
  days?: number | null;
  /**
   * The offer that was last turned down, until the next move, offer or game.
   */
  declined?: Offer | null;
  /**
   * The event that the game is part of.
   */
  event?: RoomCode | null;
  /**
   * Who will have seat 1. Present while the room waits, unless that is the host.
   */
  first?: First | null;
  /**
   * Present in a quick room or an event until both players have moved.
   */
  first_move?: FirstMove | null;
  /**
   * 1 for the room's first game, and one more after each restart.
   */
  game: number;
  /**
   * Present while those days run.
   */
  move_by?: MoveBy | null;
  /**
   * The moves, one character each: a column's digit for a drop, and `a` to `i` for a pop.
   */
  moves: string;
  /**
   * An offer that awaits an answer.
   */
  offer?: Offer | null;
  /**
   * After a balanced start, how many of the moves were there from the beginning.
   */
  opening?: number | null;
  /**
   * Whether this is a game for days or weeks, which cannot be claimed.
   */
  patient?: boolean;
  /**
   * Whether the mover's time stands because of an outage of the service.
   */
  paused?: boolean;
  /**
   * Seat 1, then seat 2 once it is taken.
   *
   * @minItems 2
   * @maxItems 2
   */
  players: [Player | null, Player | null];
  /**
   * Whether its creator has listed it in the lobby.
   */
  public?: boolean;
  /**
   * Whether a quick match made the room.
   */
  quick?: boolean;
  /**
   * Whether the result moves the players' ratings.
   */
  rated?: boolean;
  /**
   * By seat, in a rated game. A seat that is free or erased has none.
   *
   * @minItems 2
   * @maxItems 2
   */
  ratings?: [SeatRating | null, SeatRating | null] | null;
  /**
   * How the game ended.
   */
  result?: GameResult | null;
  /**
   * The room's code.
   */
  room: RoomCode;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * How many sockets are watching.
   */
  spectators: number;
  /**
   * Where the game stands.
   */
  status: Status;
  /**
   * Whether the players changed seats after the first disc.
   */
  swapped?: boolean;
  /**
   * The seat to move, during play.
   */
  turn?: Seat | null;
  type: 'wall_state';
  /**
   * Grows with every stored change. A change of presence alone repeats it.
   */
  version: number;
}
/**
 * Everything about a room at one moment. No state depends on an earlier one.
 */
export interface State {
  /**
   * The rows, top first: `.`, `1` or `2` for each column.
   *
   * @minItems 4
   * @maxItems 9
   */
  board:
    | [string, string, string, string]
    | [string, string, string, string, string]
    | [string, string, string, string, string, string]
    | [string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string];
  /**
   * By seat, whether its player said that it is a bot. Absent if neither did.
   *
   * @minItems 2
   * @maxItems 2
   */
  bots?: [boolean, boolean] | null;
  /**
   * Whether the room waits for one player, and takes no other.
   */
  challenge?: boolean;
  /**
   * `false` where nobody can chat, and otherwise absent.
   */
  chat?: boolean | null;
  /**
   * Present while one player is away, or stalls, and the other can claim the game now or soon.
   */
  claim?: Claim | null;
  /**
   * The clocks of a timed game.
   */
  clock?: ClockState | null;
  /**
   * In a patient room, the days for each move, if there is a limit.
   */
  days?: number | null;
  /**
   * The offer that was last turned down, until the next move, offer or game.
   */
  declined?: Offer | null;
  /**
   * The event that the game is part of.
   */
  event?: RoomCode | null;
  /**
   * Who will have seat 1. Present while the room waits, unless that is the host.
   */
  first?: First | null;
  /**
   * Present in a quick room or an event until both players have moved.
   */
  first_move?: FirstMove | null;
  /**
   * 1 for the room's first game, and one more after each restart.
   */
  game: number;
  /**
   * Present while those days run.
   */
  move_by?: MoveBy | null;
  /**
   * The moves, one character each: a column's digit for a drop, and `a` to `i` for a pop.
   */
  moves: string;
  /**
   * An offer that awaits an answer.
   */
  offer?: Offer | null;
  /**
   * After a balanced start, how many of the moves were there from the beginning.
   */
  opening?: number | null;
  /**
   * Whether this is a game for days or weeks, which cannot be claimed.
   */
  patient?: boolean;
  /**
   * Whether the mover's time stands because of an outage of the service.
   */
  paused?: boolean;
  /**
   * Seat 1, then seat 2 once it is taken.
   *
   * @minItems 2
   * @maxItems 2
   */
  players: [Player | null, Player | null];
  /**
   * Whether its creator has listed it in the lobby.
   */
  public?: boolean;
  /**
   * Whether a quick match made the room.
   */
  quick?: boolean;
  /**
   * Whether the result moves the players' ratings.
   */
  rated?: boolean;
  /**
   * By seat, in a rated game. A seat that is free or erased has none.
   *
   * @minItems 2
   * @maxItems 2
   */
  ratings?: [SeatRating | null, SeatRating | null] | null;
  /**
   * How the game ended.
   */
  result?: GameResult | null;
  /**
   * The room's code.
   */
  room: RoomCode;
  /**
   * Absent under the ordinary rules.
   */
  rules?: Rules;
  /**
   * How many sockets are watching.
   */
  spectators: number;
  /**
   * Where the game stands.
   */
  status: Status;
  /**
   * Whether the players changed seats after the first disc.
   */
  swapped?: boolean;
  /**
   * The seat to move, during play.
   */
  turn?: Seat | null;
  /**
   * Grows with every stored change. A change of presence alone repeats it.
   */
  version: number;
}
/**
 * The rooms that a socket follows.
 */
export interface WallRooms {
  /**
   * Their codes in the order asked for, with `null` where there is no such room.
   */
  rooms: (RoomCode | null)[];
}
/**
 * Whose socket this is.
 */
export interface Welcome {
  /**
   * The player's public id, which gives access to nothing.
   */
  player: string;
  /**
   * Present while the operator has restricted them.
   */
  restricted?: Restricted | null;
}
/**
 * All that people have typed into a room or an event.
 */
export interface Writings {
  /**
   * An event's entrants, by number.
   */
  entrants?: EnteredName[];
  /**
   * The code, if it is an event.
   */
  event?: RoomCode | null;
  /**
   * The players' chat, oldest first.
   */
  lines?: ChatLine[];
  /**
   * An event's name.
   */
  name?: string | null;
  /**
   * A room's players, by seat.
   */
  players?: SeatedName[];
  /**
   * The code, if it is a room.
   */
  room?: RoomCode | null;
}
