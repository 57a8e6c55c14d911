// What the tool tells loader.js, and the scripts in loading/. src/pack/format.rs describes the payload.

/** The element that holds the payload as text, unless it comes in pieces. */
declare const gamePayload: HTMLScriptElement;
declare const IS_DENSE: boolean;
/** How many there are, without the empty one at the end. */
declare const PIECES: number;

declare const IS_DEFLATED: boolean;
/** Of a body that is not deflated; else of the body as far as the end of its coded stream. */
declare const CHECKSUM: number;

/** Whether the method is `max`. */
declare const IS_MODELLED: boolean;
/** Whether it is `lzma`. */
declare const IS_SPLIT: boolean;
/** Whether it is either of those. */
declare const HAS_DECODER: boolean;
/** Of all the streams of `lzma` together. */
declare const STREAMS_LENGTH: number;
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
