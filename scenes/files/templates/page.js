"use strict";
const byId = (id) => document.getElementById(id);
const marks = JSON.parse(byId("marks").textContent);
const video = document.querySelector("video");
const question = byId("question");
const position = byId("position");
const SCRUB_SECONDS = 5;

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
  if (!target) return;
  seek(target.key);
  announce(unit === "beats" ? target.caption : `Step ${target.number}`);
}

function refresh() {
  const now = frameNow();
  const clock = new Date(1000 * video.currentTime).toISOString().slice(11, 19);
  byId("time").textContent = position.ariaValueText = clock.replace(/^(00:)?0/, "");
  position.value = now;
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

for (const target of [byId("play"), video]) target.addEventListener("click", toggle);
position.addEventListener("input", () => seek(position.valueAsNumber));
byId("enlarge").addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) byId("player").requestFullscreen();
  else video.webkitEnterFullscreen(); // An iPhone enlarges only videos.
});
// An iframe may forbid it.
byId("enlarge").hidden = !document.fullscreenEnabled && !video.webkitEnterFullscreen;

function onSwitch(id, set) {
  byId(id)?.addEventListener("click", ({ target }) => {
    target.ariaPressed = target.ariaPressed !== "true";
    set(target.ariaPressed === "true");
  });
}
onSwitch("sound", (on) => { video.muted = !on; });
onSwitch("subtitles", (on) => { video.textTracks[0].mode = on ? "showing" : "hidden"; });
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
    byId("player").scrollIntoView({ block: "nearest" });
  });
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction && event.target === position) video.currentTime += direction * SCRUB_SECONDS;
  else if (direction) move(event.shiftKey ? "steps" : "beats", direction);
  else if (event.key === " " && !event.target.matches("button")) toggle();
  else return;
  event.preventDefault();
});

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

// The browser's own controls would cover the caption whenever the video is paused.
video.controls = false;
video.textTracks[0].mode = marks.captioned ? "hidden" : "showing";
refresh();
