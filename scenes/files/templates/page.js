"use strict";
const byId = (id) => document.getElementById(id);
const marks = JSON.parse(byId("marks").textContent);
const video = document.querySelector("video");
const question = byId("question");

const frameNow = () => Math.floor(video.currentTime * marks.rate + 1e-3);
// The middle of a frame is safe from rounding either way.
const seek = (frame) => { video.currentTime = (frame + 0.5) / marks.rate; };
const announce = (text) => { byId("announcement").textContent = text; };
// A pause that interrupts the start of play rejects this promise, which is no error.
const play = () => video.play().catch(() => {});
const toggle = () => (video.paused ? play() : video.pause());

function move(unit, direction) {
  const now = frameNow();
  const target = direction > 0
    ? marks[unit].find((mark) => mark.key > now)
    : marks[unit].findLast((mark) => mark.key < now);
  video.pause();
  if (!target && direction > 0) return;
  seek(target ? target.key : unit === "beats" ? 0 : now);
  if (target) announce(unit === "beats" ? target.caption : `Step ${target.number}`);
}

function refresh() {
  const now = frameNow();
  const index = marks.beats.findLastIndex((beat) => beat.first <= now);
  const step = marks.steps.findLast((mark) => mark.key <= now) ?? marks.steps[0];
  byId("play").textContent = video.paused ? "Play" : "Pause";
  byId("caption").textContent = marks.beats[index].caption;
  byId("beat").textContent = `Beat ${index + 1} of ${marks.beats.length}`;
  if (step) byId("step").textContent = `Step ${step.number.toLocaleString("en")}`;
  for (const list of document.querySelectorAll(".words > *")) {
    const jumps = [...list.querySelectorAll(".jump")];
    const current = jumps.findLast((jump) => jump.dataset.frame <= now);
    for (const jump of jumps) jump.ariaCurrent = jump === current ? "true" : null;
  }
}

// Only playing through a stop asks the question; seeking past it does not.
let watched = 0;
let asked = null;

function watchForStops() {
  if (video.paused || video.seeking) return;
  const now = frameNow();
  const stop = marks.stops.find((frame) => watched < frame && frame <= now);
  watched = now;
  if (stop === undefined) return;
  video.pause();
  seek(asked = stop);
  if (document.fullscreenElement) return;
  question.hidden = false;
  announce("What happens next?");
  byId("reveal").focus();
}

function dismissQuestion() {
  if (question.contains(document.activeElement)) byId("play").focus({ preventScroll: true });
  question.hidden = true;
}

function onEachFrame() {
  watchForStops();
  if (!video.paused) requestAnimationFrame(onEachFrame);
}

video.addEventListener("play", () => {
  dismissQuestion();
  if (marks.stops.length) onEachFrame();
});
video.addEventListener("seeking", () => {
  watched = frameNow();
  if (watched !== asked) dismissQuestion();
});
// A hidden tab gets no animation frames.
video.addEventListener("timeupdate", watchForStops);
for (const event of ["timeupdate", "seeking", "play", "pause"]) video.addEventListener(event, refresh);
video.addEventListener("ratechange", () => { byId("speed").value = video.playbackRate; });

byId("play").addEventListener("click", toggle);
byId("reveal").addEventListener("click", play);
byId("speed").addEventListener("change", (event) => {
  video.playbackRate = video.defaultPlaybackRate = Number(event.target.value);
});
for (const button of document.querySelectorAll("[data-unit]")) {
  button.addEventListener("click", () => move(button.dataset.unit, Number(button.dataset.direction)));
}
for (const jump of document.querySelectorAll(".jump")) {
  jump.addEventListener("click", () => {
    seek(Number(jump.dataset.frame));
    play();
    video.scrollIntoView({ block: "nearest" });
  });
}

// Captured, so that the video's own keys do not act as well.
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction) move(event.shiftKey ? "steps" : "beats", direction);
  else if (event.key === " " && !event.target.matches("button, video")) toggle();
  else return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// Simple servers, such as Python's, ignore byte ranges, and the browser then cannot seek.
async function ensureSeekable() {
  if (!video.currentSrc.startsWith("http") || (video.seekable.length && video.seekable.end(0))) return;
  const whole = await (await fetch(video.currentSrc)).blob();
  const { currentTime, paused } = video;
  video.src = URL.createObjectURL(whole);
  if (currentTime) video.currentTime = currentTime;
  if (!paused) play();
}
if (video.readyState) ensureSeekable();
else video.addEventListener("loadedmetadata", ensureSeekable, { once: true });

if (marks.captioned) video.textTracks[0].mode = "hidden";
refresh();
