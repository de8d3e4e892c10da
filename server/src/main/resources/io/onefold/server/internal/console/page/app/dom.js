// Builds and updates elements. Text only ever becomes text nodes, and the page's policy forbids every other way.

const HANDLERS = ["onclick", "onchange", "onsubmit", "onkeydown", "onpointermove", "onpointerleave", "onblur"];

function fill(element, properties, children) {
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (HANDLERS.includes(name) || name === "checked") {
      element[name] = value;
    } else if (name === "style") {
      element.style.cssText = value;
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...children.flat(Number.POSITIVE_INFINITY).filter((child) => child != null && child !== false));
  return element;
}

/** An element such as "p.note.wide". Children that are null or false are left out. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, properties, children);
}

export function svg(tag, properties, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);
}

/**
 * Gives `target` the children of `wanted`. It keeps the elements that it can, and with them focus and scrolling. One whose
 * data-key differs is replaced, so that a focused button never comes to mean another row.
 */
export function patch(target, wanted) {
  const next = [...wanted.childNodes];
  next.forEach((node, index) => {
    const old = target.childNodes[index];
    if (!old) {
      target.append(node);
    } else if (old.nodeName !== node.nodeName || old.dataset?.key !== node.dataset?.key) {
      old.replaceWith(node);
    } else if (node instanceof Element) {
      copyProperties(old, node);
      patch(old, node);
    } else if (old.data !== node.data) {
      old.data = node.data;
    }
  });
  while (target.childNodes.length > next.length) {
    target.lastChild.remove();
  }
}

function copyProperties(old, node) {
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    if (name === "style") {
      old.style.cssText = node.style.cssText;
    } else if (name === "open" || old.getAttribute(name) === node.getAttribute(name)) {
      // What the user has unfolded stays so.
    } else if (node.hasAttribute(name)) {
      old.setAttribute(name, node.getAttribute(name));
    } else {
      old.removeAttribute(name);
    }
  }
  for (const name of HANDLERS) {
    old[name] = node[name];
  }
  if (node instanceof HTMLInputElement) {
    old.checked = node.checked;
  }
}
