"""The JavaScript that runs inside a rendered page."""

# WebRTC and WebTransport open sockets that no request handler sees.
LOCKDOWN_SCRIPT = """
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
  Object.defineProperty(globalThis, name, { value: undefined, configurable: false, writable: false });
}
"""

TEXT_LENGTH_SCRIPT = """
() => {
  const shadowLength = (root) => [...root.querySelectorAll("*")].reduce(
    (sum, { shadowRoot: tree }) => sum + (tree ? tree.textContent.length + shadowLength(tree) : 0),
    0,
  );
  return (document.body?.innerText.length ?? 0) + shadowLength(document);
}
"""

# A copy of the page with shadow trees flattened, and with what the browser knows to be invisible
# written as inline styles. The cleaner then applies its usual rules, tabs and accordions included.
# What lies below the first screen may fade in as a reader scrolls, so it counts as animated.
# Scripts stay as empty elements, by which it knows that a "Loading..." may yet give way to text.
SNAPSHOT_SCRIPT = """
(maxLength) => {
  const inert = document.implementation.createHTMLDocument("");
  const usual = Object.entries({
    opacity: "1", filter: "none", scale: "none", clip: "auto", "clip-path": "none", transform: "none",
    translate: "none", "content-visibility": "visible", "transition-duration": "0s", "will-change": "auto",
    "animation-name": "none", "text-decoration-line": "none", "vertical-align": "baseline",
    "white-space": "normal",
  });
  const tellingStyle = (element) => {
    const style = getComputedStyle(element);
    if (style.display === "none") return "display:none";
    const box = element.getBoundingClientRect();
    const offScreen = box.right + scrollX < 0 || box.bottom + scrollY < 0;
    if (offScreen && ["absolute", "fixed"].includes(style.position)) return "position:absolute;left:-9999px";
    const own = usual.filter(([name, value]) => style.getPropertyValue(name) !== value);
    const declared = own.map(([name]) => `${name}:${style.getPropertyValue(name)};`).join("");
    return declared && box.top + scrollY > innerHeight ? `${declared}animation:scroll` : declared;
  };
  const showsItsText = (element) => {
    const style = getComputedStyle(element);
    return style.visibility === "visible" && parseFloat(style.fontSize) > 1;
  };
  const copyOf = (node, textShows) => {
    if (node.nodeType === Node.TEXT_NODE) return inert.createTextNode(textShows ? node.data : " ");
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    if (node.matches("style, noscript")) return "";
    if (node.matches("script:not([type*=json])")) return inert.createElement("script");
    const copy = inert.importNode(node, false);
    if (!document.head?.contains(node)) {
      const style = tellingStyle(node);
      copy.setAttribute("style", style);
      if (style !== "display:none") copy.removeAttribute("hidden");
    }
    const slotted = node.assignedNodes?.() ?? [];
    const shows = showsItsText(node);
    for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) {
      copy.append(copyOf(child, shows));
    }
    return copy;
  };
  return copyOf(document.documentElement, true).outerHTML.slice(0, maxLength);
}
"""
