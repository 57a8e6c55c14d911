// What the tool tells loader.js. src/pack/format.rs describes the payload.

/** The element that holds the payload, as base64. */
declare const gamePayload: HTMLScriptElement;

declare const IS_DEFLATED: boolean;
/** Of a payload that is not deflated. */
declare const CHECKSUM: number;

// Places in the unpacked bytes.
declare const MODULE_START: number;
declare const SCRIPT_START: number;
declare const SCRIPT_END: number;
declare const HAS_FILES: boolean;
declare const INDEX_END: number;
