// Plays what the engine's mixer makes, and decodes sound files for it.

const AHEAD = 0.08; // seconds of sound that are queued, to outlast a slow frame
const decoded = new Map(), waiting = [];
let speaker;

export function openSpeaker(mix, rate, frames) {
  speaker = { mix, rate, frames, context: new AudioContext({ sampleRate: rate }), next: 0, dropped: performance.now() };
}

export function closeSpeaker() {
  speaker.context.close();
  speaker = undefined;
}

export function feedSpeaker() {
  if (!speaker) return;
  const { mix, rate, frames, context } = speaker;
  if (context.state !== "running") { // until the first touch, sounds pass unheard
    speaker.dropped = Math.max(speaker.dropped, performance.now() - 100);
    for (; speaker.dropped < performance.now(); speaker.dropped += 1000 * frames / rate) mix().destroy();
    return;
  }
  if (speaker.next < context.currentTime * rate) speaker.next = Math.ceil((context.currentTime + AHEAD / 2) * rate);
  for (; speaker.next < (context.currentTime + AHEAD) * rate; speaker.next += frames) {
    const block = mix(), samples = block.getBuffer("f32"), buffer = context.createBuffer(2, frames, rate);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let i = 0; i < frames; i++) channel[i] = samples.data[samples.offset + 2 * i + side];
    }
    samples.release();
    block.destroy();
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(speaker.next / rate);
  }
}

export function decode(key, file, rate) {
  const bytes = file.getBuffer("u8"), copy = bytes.data.slice().buffer;
  bytes.release();
  const keep = async () => {
    const sound = await new OfflineAudioContext(1, 1, rate).decodeAudioData(copy);
    const whole = (value) => Math.max(-32768, Math.min(32767, Math.round(value * 32768)));
    decoded.set(key, Array.from({ length: sound.numberOfChannels }, (_, n) => new Int16Array(sound.getChannelData(n).map(whole))));
  };
  waiting.push(keep().catch(console.warn));
}

export const decoding = () => Promise.all(waiting);

export function copyDecoded(key, samples) {
  if (!decoded.has(key)) return false;
  const out = samples.getBuffer("i16"), [frames, count] = out.shape;
  decoded.get(key).slice(0, count).forEach((channel, side) => {
    for (let i = 0; i < Math.min(frames, channel.length); i++) out.data[out.offset + i * count + side] = channel[i];
  });
  out.release();
  return true;
}

for (const kind of ["pointerdown", "pointerup", "keydown"]) addEventListener(kind, () => speaker?.context.resume(), true);
