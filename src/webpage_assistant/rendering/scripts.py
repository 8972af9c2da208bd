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
# Scripts stay as empty elements, by which it knows that a "Loading..." may yet give way to text.
SNAPSHOT_SCRIPT = """
(maxLength) => {
  const inert = document.implementation.createHTMLDocument("");
  const hidingStyle = (element) => {
    const style = getComputedStyle(element);
    if (style.display === "none") return "display:none";
    const box = element.getBoundingClientRect();
    const offScreen = box.right + scrollX < 0 || box.bottom + scrollY < 0;
    if (offScreen && ["absolute", "fixed"].includes(style.position)) return "position:absolute;left:-9999px";
    const struck = style.textDecorationLine.includes("line-through") ? "text-decoration:line-through;" : "";
    return struck + (style.whiteSpace.startsWith("pre") ? `white-space:${style.whiteSpace}` : "");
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
      const style = hidingStyle(node);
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
