// What the server sends, as far as the page reads it.

/**
 * @typedef {object} Hello
 * @property {boolean} read_only
 * @property {boolean} demo
 * @property {Record<string, string>} colours
 * @property {Record<string, "GET" | "POST">} actions Those that this link may call.
 * @property {number} ping_seconds
 */

/**
 * @typedef {object} State
 * @property {string} project
 * @property {string} name
 * @property {string} owner
 * @property {string} mode
 * @property {number} seq
 * @property {Agent[]} agents
 * @property {Machine[]} machines
 * @property {string} board
 * @property {Card[]} cards
 * @property {Record<string, number>} columns
 * @property {Need[]} needs_you
 * @property {string | null} offline_since
 * @property {string[]} errors
 */

/**
 * @typedef {object} Agent
 * @property {string} name
 * @property {string} kind
 * @property {string} role
 * @property {string} short_title
 * @property {string} presence
 * @property {string} status
 * @property {string | null} since
 * @property {string} detail
 * @property {string} tool
 * @property {number} subagents
 * @property {boolean} hooks
 * @property {number} unread
 * @property {string | null} task
 * @property {string} branch
 * @property {string} sprite
 * @property {string | null} machine
 */

/**
 * @typedef {object} Machine
 * @property {string} name
 * @property {"connecting" | "linked" | "lost"} state
 * @property {string} since
 * @property {string} reason
 * @property {string} mode
 * @property {number} queued
 * @property {Card[]} cards
 */

/**
 * @typedef {object} Need
 * @property {string} kind
 * @property {string} agent
 * @property {string} text
 * @property {string} since
 * @property {number} holds_up
 * @property {string} [id]
 * @property {boolean} [held]
 * @property {string} [queued]
 */

/**
 * @typedef {object} Asked A request, whole.
 * @property {string} id
 * @property {string} agent
 * @property {string} title
 * @property {string} tool
 * @property {string} subagent
 * @property {string} folder
 * @property {string} state
 * @property {string} outcome
 * @property {boolean} held
 * @property {string | null} machine
 * @property {string | null} queued What was chosen, until its machine confirms it.
 * @property {string} time
 * @property {string | null} expires
 * @property {{action: string, label: string}[]} choices
 * @property {object | null} input
 * @property {Part[]} parts
 * @property {Question[]} questions
 */

/** @typedef {{label: string, format: string, text: string}} Part */

/**
 * @typedef {object} Question
 * @property {string} question
 * @property {string} header
 * @property {boolean} multi
 * @property {{label: string, description: string}[]} options
 */

/**
 * @typedef {object} Card
 * @property {string} id
 * @property {string} title
 * @property {string} column
 * @property {string | null} agent
 * @property {string | null} url
 * @property {string} priority
 * @property {string | null} blocked
 * @property {string[]} waits_on
 * @property {string | null} due
 * @property {number} rounds
 * @property {boolean} outside
 */

/**
 * @typedef {Card & {
 *   body: string, created_by: string, created: string, depends_on: string[], needed_by: string[],
 *   notes: {time: string, from: string, text: string}[]
 * }} WholeCard
 */

/**
 * @typedef {object} Message
 * @property {string} id
 * @property {string} time
 * @property {string} from
 * @property {string} to
 * @property {string} text
 * @property {string} state
 * @property {string} reason
 */

/** @typedef {{address: string, unread: number, last: Message | null}} Conversation */
/** @typedef {{time: string, who: string, text: string, colour: string}} Entry */
/** @typedef {{seq: number, type: string, [fact: string]: any}} JournalEvent */
/** @typedef {{colour: string, rows: string[][]}} Face */

export {};
