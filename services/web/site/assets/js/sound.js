// A chime for the start of a game, for those who want one.
import { keep, recall } from "./storage.js";

export const CHIME_LENGTH = 400;
export const wantsSound = () => Boolean(recall("sound"));

export function chime() {
  if (!wantsSound()) return;
  const audio = new AudioContext();
  const [tone, volume, seconds] = [audio.createOscillator(), audio.createGain(), CHIME_LENGTH / 1000];
  tone.frequency.setValueAtTime(660, 0);
  tone.frequency.setValueAtTime(880, seconds / 3);
  volume.gain.setValueAtTime(0.3, 0);
  volume.gain.exponentialRampToValueAtTime(0.01, seconds);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  // A browser may hold the sound back until the next click, when it would mean nothing.
  setTimeout(() => audio.close(), CHIME_LENGTH + 100);
}

export function showSound() {
  for (const button of document.querySelectorAll("[data-sound]")) {
    button.textContent = `Sound at a game's start: ${wantsSound() ? "on" : "off"}`;
  }
}

export function switchSound() {
  keep("sound", wantsSound() ? null : true);
  showSound();
  chime();
}
