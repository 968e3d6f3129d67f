import type { TimelineEvent } from "../../client";

/** As "3:07.25", or "1:03:07.25" from an hour on. */
export function roomClock(seconds: number, decimals: number): string {
  const rounded = Number(Math.max(seconds, 0).toFixed(decimals));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(decimals).replace(/^\d(?!\d)/, "0$&");
  return hours > 0 ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** In the browser's time zone. */
export function timeOfDay(unixSeconds: number): string {
  return new Date(unixSeconds * 1000).toLocaleTimeString("en-GB");
}

export function secondsBack(seconds: number, decimals: number): string {
  return `−${Math.max(seconds, 0).toFixed(decimals)} s`;
}

export function speedInWords(speed: number): string {
  return `${Number(speed.toFixed(2))}×`.replace("-", "−");
}

export function eventInWords({ kind, subject, other }: TimelineEvent): string {
  return [kind || "event", [subject, other].filter(Boolean).join(", ")].filter(Boolean).join(" · ");
}
