// What the tool tells loader.js, and the scripts in loading/. src/pack/format.rs describes the payload.

/** The element that holds the payload as text, unless it comes in pieces. */
declare const gamePayload: HTMLScriptElement;
declare const IS_DENSE: boolean;
/** In bytes; and how many of them the game needs to start. */
declare const PAYLOAD_LENGTH: number;
declare const NEEDED_LENGTH: number;
declare const STARTS_EARLY: boolean;
/** Whether the page listens for this event. */
declare const IS_HEARD: boolean;
declare const PROGRESS_EVENT: string;

type Bytes = Uint8Array<ArrayBuffer>;
/** The script that starts the game. `waitFor` gives a promise while a file, or with no name any file, is on its way. */
type GameScript = HTMLScriptElement & {
  wasm?: Bytes;
  files?: Record<string, Bytes>;
  waitFor?: (name?: string, isUnseen?: boolean) => Promise<unknown> | undefined;
};
/** A method's script. It fills the start of `bytes` from `body`, and, if it is slow, tells of each share of the work. */
type Decode = (body: Bytes, bytes: Bytes, advance: (share: number) => Promise<unknown>) => Promise<void>;
/** As statements, these stand for that function's own, and for the functions in loading/. */
declare const DECODE: void;
declare const HELPERS: void;

declare const IS_DEFLATED: boolean;
/** Of a body that is not deflated; else of the body as far as the end of its coded stream. */
declare const CHECKSUM: number;

/** Whether the method has a script. */
declare const HAS_DECODER: boolean;
declare const DECODING_SHARE: number;
/** Whether there is a store, and whether that has a decoder. */
declare const HAS_STORE: boolean;
declare const RESTORES: boolean;
/** Whether there is either decoder. */
declare const RUNS_WASM: boolean;
/** Of all the streams of `lzma` together, as they are and coded. */
declare const STREAMS_LENGTH: number;
declare const CODED_LENGTH: number;
// Places in the body: the decoder, the part of it that the model learns from first, and the coded stream after it.
declare const DECODER_START: number;
declare const PRIMER_START: number;
declare const PRIMER_END: number;
declare const STREAM_START: number;
declare const STREAM_END: number;
// Places in the archive: its wasm code, the end of what the stream holds, and its own end.
declare const CODE_START: number;
declare const CODE_END: number;
declare const HELD_END: number;
declare const ARCHIVE_END: number;
/** Whether the archive goes on after what the stream holds. */
declare const HAS_REST: boolean;
/** Whether decoding takes long enough to call for a progress bar. */
declare const IS_SLOW: boolean;

// Places in the unpacked bytes.
declare const MODULE_START: number;
declare const SCRIPT_START: number;
declare const SCRIPT_END: number;
declare const HAS_FILES: boolean;
declare const INDEX_END: number;
