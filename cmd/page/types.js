/* What cmd/view/page.h tells the page, and what the page notes itself. Times are in seconds
 * since 1970, and 0 means none. */

/** @typedef {"white" | "black"} Side */

/**
 * The board after a ply.
 * @typedef {object} Step
 * @property {string} position
 * @property {string} [move] which led to it
 * @property {number} [chance] in a reviewed game
 * @property {boolean} [is_draw] by proof
 * @property {string} [mistake] what the review says against the move
 * @property {string} [better] the move to play in its place
 * @property {boolean} [mattered] it is among the few mistakes that mattered most
 */

/**
 * @typedef {object} Remark
 * @property {Side} by
 * @property {number} number among that side's entries
 * @property {number} ply
 * @property {string} text
 */

/**
 * All that a replay has.
 * @typedef {object} Game
 * @property {string} white
 * @property {string} black
 * @property {string} standing a sentence
 * @property {string} [context] a line on its series or event
 * @property {boolean} over
 * @property {number} first the ply of the first step; earlier ones had no room
 * @property {Step[]} steps
 * @property {Side} [reviewed_for] whose chances those have
 * @property {number} omitted how many earlier remarks had no room
 * @property {Remark[]} remarks
 */

/**
 * @typedef {object} Seat
 * @property {Side} side
 * @property {string} moment "WHITE,BLACK,BOARD", which a tap repeats
 * @property {boolean} waits whether the match waits for this seat
 * @property {string[]} moves
 * @property {string[]} [blocked] the moves that only a wall forbids
 * @property {string[]} can the other kinds of tap that are allowed
 * @property {number} leave the days that a pause may take
 * @property {number} claim from when a win on time can be claimed
 * @property {string} [result] "Won", "Lost", "Drawn" or ""
 * @property {Record<string, string>} answers by a tap's nonce: "" if taken, or else why not
 */

/**
 * What a link's holder is told besides.
 * @typedef {object} LinkedMatch
 * @property {number} format
 * @property {boolean} [revoked] if so, it has nothing else but its format
 * @property {boolean} [removed] by the host
 * @property {number} serial higher in a later state of the match
 * @property {number} time
 * @property {string} id
 * @property {string} name
 * @property {string} follows the id of the match before a rematch
 * @property {string} terms of an invitation that is open
 * @property {string} news
 * @property {{kind: string, by: Side, text: string}[]} offers
 * @property {number} deadline
 * @property {number} [grace] for how long after that no win can be claimed
 * @property {number} paused until when
 * @property {boolean} [in_event] so that its guests' host is the organiser
 * @property {boolean} [in_series]
 * @property {boolean} [series_goes_on] in another game, now that this one is over
 * @property {string} mail the host's address, if taps can be mailed
 * @property {string[]} warnings
 * @property {Seat} [seat] not for a watcher
 */

/** @typedef {Game & LinkedMatch} State */

/**
 * @typedef {object} Entrant
 * @property {number} rank which may be shared
 * @property {string} name
 * @property {number} points
 * @property {number} played
 * @property {number} tiebreak
 * @property {boolean} withdrawn
 */

/**
 * @typedef {object} Pairing
 * @property {number} round
 * @property {number} white an index into the players
 * @property {number} black
 * @property {"1-0" | "0-1" | "draw" | "0-0" | ""} result "" for none yet
 * @property {"forfeit" | "ruling" | "disputed" | ""} note
 * @property {Game} [replay] only in an export
 */

/**
 * @typedef {object} EventTable
 * @property {string} name
 * @property {string} standing a sentence
 * @property {string} terms
 * @property {boolean} over
 * @property {Entrant[]} players the best first
 * @property {Pairing[]} games
 * @property {string[]} notes who holds things up, and what the organiser has decided
 */

/** @typedef {Pick<State, "format" | "serial" | "time" | "id"> & {table: EventTable}} TableState */

/**
 * @typedef {object} Link
 * @property {string} fragment
 * @property {string} kind "guest", "mine" or "watch"
 * @property {string} secret
 * @property {string} name
 * @property {string} id of secret and key together
 * @property {CryptoKey} key the host's, for this link
 * @property {CryptoKey} statesKey
 * @property {CryptoKey} tapsKey
 * @property {string} relay its URL; or "" where the link holds a state
 * @property {string} state
 * @property {{states: string, taps: string, bell: string}} topics
 */

/**
 * @typedef {object} Tap
 * @property {string} text as the host takes it
 * @property {string} match
 * @property {string} moment
 * @property {string} nonce
 * @property {string} kind
 * @property {string} value
 * @property {number} made
 * @property {number} sent when the relay last took it
 * @property {number} kept until when the relay keeps it
 * @property {{refusal: string, moment: string}} [answer] and the moment of the state that had it
 */

export {};
