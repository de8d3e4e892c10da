// Light or dark: as the system has it, unless the user has chosen.

import { icon } from "../parts/icons.js";
import { h } from "./dom.js";

const CHOICE = "onefold-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  document.documentElement.style.colorScheme = localStorage.getItem(CHOICE) ?? "";
}

function toggle() {
  const usual = system.matches ? "dark" : "light";
  const next = (localStorage.getItem(CHOICE) ?? usual) === "dark" ? "light" : "dark";
  if (next === usual) {
    localStorage.removeItem(CHOICE);
  } else {
    localStorage.setItem(CHOICE, next);
  }
  apply();
}

export function themeButton() {
  return h("button.plain", { onclick: toggle }, icon("theme"), h("span", {}, "Light or dark"));
}

apply();
