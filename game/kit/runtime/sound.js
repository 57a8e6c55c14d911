// The synthesiser: a source, a filter and an envelope for each tone, into one limiter.

/** @type {OscillatorType[]} */
const WAVES = ["sine", "triangle", "square", "sawtooth"];
const TONE_FIELDS = 8;
/** Leaves the limiter room for many tones at once. */
const FULL_VOLUME = 0.4;
const OPEN_FILTER_HZ = 16000;

/** @type {AudioContext | undefined} */
let audio;
/** @type {AudioNode} */
let limiter;
/** @type {AudioBuffer} */
let noise;

/** @type {HTMLElement | undefined} */
let noticeOfSilence;

/** Starts or resumes sound. Browsers allow that only during a gesture. */
const wakeSound = () =>
  attempt(() => {
    if (!audio) {
      audio = new AudioContext();
      if (hostFunctions.kit_uses_gamepads) noticeOfSilence?.remove();
      limiter = new DynamicsCompressorNode(audio, { threshold: -12, knee: 6, ratio: 20, attack: 0 });
      limiter.connect(audio.destination);
      noise = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
      noise.getChannelData(0).forEach((_, index, samples) => (samples[index] = Math.random() * 4 - 2));
    }
    audio.resume();
  });

/**
 * @param {AudioContext} audio
 * @param {Iterable<number>} tone the fields of a `Tone` in sound.rs
 * @param {number} pitch
 * @param {number} time on the audio clock
 * @param {AudioNode} output
 */
const playTone = (audio, [wave, fromHz, toHz, length, percent, delay, attack, lowpassHz], pitch, time, output) => {
  const start = time + delay / 1000;
  // Even a sudden tone takes a few milliseconds to rise, or it would click.
  const peak = start + (attack + 4) / 1000;
  const end = peak + length / 1000;
  const type = WAVES[wave];
  const voice = type ? new OscillatorNode(audio, { type }) : new BiquadFilterNode(audio, { type: "bandpass" });
  const source = type
    ? /** @type {OscillatorNode} */ (voice)
    : new AudioBufferSourceNode(audio, { buffer: noise, loop: true });
  const envelope = new GainNode(audio, { gain: 0 });
  if (!type) source.connect(voice);
  voice
    .connect(new BiquadFilterNode(audio, { frequency: lowpassHz || OPEN_FILTER_HZ }))
    .connect(envelope)
    .connect(output);
  voice.frequency.setValueAtTime(fromHz * pitch || 1, start).exponentialRampToValueAtTime(toHz * pitch || 1, end);
  envelope.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime((percent / 100) * FULL_VOLUME, peak)
    .exponentialRampToValueAtTime(0.001, end);
  source.start(start);
  source.stop(end);
};
