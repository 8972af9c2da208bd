
// Walks the host's tokens as its components do, and lists what they would request.
const WEBUI_BASE_URL = '';
let marked, purify;

async function start(utilitiesChunk, markdownChunk) {
  for (const name of (await (await fetch(utilitiesChunk)).text()).match(/__sveltekit_\w+/g) ?? []) window[name] = {};
  await import(markdownChunk); // Registers the host's extensions.
  const exported = Object.values(await import(utilitiesChunk));
  marked = exported.find((value) => value?.lexer && value?.use);
  purify = exported.find((value) => value?.sanitize && value?.addHook);
}

const REASONING = ['think', 'thinking', 'reason', 'reasoning', 'thought'].map((name) => [`<${name}>`, `</${name}>`]);

function startPattern(tag) {
  const escaped = tag.replace(/[[\]|]/g, '\\$&');
  return new RegExp(/^<.*>$/.test(tag) ? `${escaped.slice(0, -1)}(\\s.*?)?>` : escaped, 'g');
}

// The server moves what stands between reasoning tags into an item of its own.
function splitAtReasoning(text, tags, messages, thoughts) {
  for (;;) {
    const starts = tags.map(([tag, end]) => [startPattern(tag).exec(text), tag, end]).filter(([start]) => start);
    if (!starts.length) break;
    const [start, tag, end] = starts.sort(([a], [b]) => a.index - b.index)[0];
    messages.push(text.slice(0, start.index));
    text = text.slice(start.index + start[0].length);
    if (!text.includes(end)) return thoughts.push(text);
    const at = text.indexOf(end);
    thoughts.push(text.slice(0, at).replace(startPattern(tag), '').trim());
    text = text.slice(at + end.length).trimStart();
  }
  messages.push(text);
}

function walk(tokens, found) {
  for (const token of tokens ?? []) {
    if (token.type === 'image' && /^(https?:\/\/|\/)/i.test(token.href)) found.push(['picture', token.href]);
    if (token.type === 'html') {
      const player = /<(video|audio)/i.test(token.text) && purify.sanitize(token.text).match(/<(video|audio)[^>]*>([\s\S]+?)<\/\1>/);
      const frame = token.text.match(/<iframe\s+[^>]*src="([^"]+)"[^>]*><\/iframe>|<file type="html" id="[^"]+"/);
      if (player && player[2].trim() && !player[2].startsWith('</')) found.push(['player', player[2]]);
      if (frame) found.push(['frame', frame[0]]);
    }
    if (token.type === 'details' && (token.attributes.embeds || token.attributes.files)) found.push(['embed', token.raw]);
    if (token.type === 'code' && token.lang) {
      const lang = token.lang.toLowerCase();
      if (['mermaid', 'vega', 'vega-lite'].includes(token.lang) && token.raw.slice(-4).includes('```')) found.push(['diagram', token.text]);
      const isPage = ['html', 'svg'].includes(lang) || (lang === 'xml' && /<svg/i.test(token.text));
      if (isPage && /(?:^|\n)```[ \t]*$/.test(token.raw.trimEnd())) found.opensPane = true;
    }
    const alert = token.type === 'blockquote' && token.text.match(/^\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*?\n*/);
    if (alert) walk(marked.lexer(token.text.slice(alert[0].length)), found);
    else if (token.type !== 'image') walk(token.tokens ?? token.items ?? [...(token.header ?? []), ...(token.rows ?? []).flat()], found);
  }
}

function render(text, found) {
  try {
    walk(marked.lexer(replaceTokens(text.trim(), 'Model', 'User')), found);
  } catch {} // The host then shows nothing new.
}

function notify(text, found) {
  let html;
  try {
    html = marked(purify.sanitize(cleanText(removeAllDetails(text)), { ALLOWED_TAGS: [] }));
  } catch {
    return;
  }
  if (!/<img|<video|<audio|style/i.test(html)) return;
  const page = new DOMParser().parseFromString(purify.sanitize(html), 'text/html');
  for (const element of page.querySelectorAll('[src], [style], style')) {
    const source = element.getAttribute('src') ?? '/';
    // A relative address counts if it has a path, which could lead into the host's API.
    if (/^(?!data:)(\.\.?\/)*(?!\.\.?\/).*(\/|%2f)|^https?:/i.test(source)) found.push(['notification', source]);
  }
}

function loads(text, { citationsVanish, paneIsOpen, tags, as }) {
  const found = [];
  const quoted = (thought) => thought.split('\n').map((line) => (line.startsWith('>') ? line : `> ${line}`)).join('\n');
  if (as === 'reasoning') return render(quoted(text), found), found;
  if (as === 'source') {
    const source = text.trim().replace(/\n\n+/g, '\n\n');
    return render(source, found), render(source.slice(0, 10000), found), found;
  }
  const pieces = [text].flat();
  const split = [], thoughts = [];
  for (const piece of pieces) splitAtReasoning(piece, tags ? [tags] : REASONING, split, thoughts);
  for (const thought of thoughts) render(quoted(thought), found);
  // A profile can turn the search for reasoning tags off.
  for (const messages of thoughts.length ? [split, pieces] : [pieces]) {
    found.opensPane = paneIsOpen;
    for (const message of messages) {
      const cited = /\s*(\[(?:\d+(?:#[^,\]\s]+)?(?:,\s*\d+(?:#[^,\]\s]+)?)*)\])+/g;
      render(citationsVanish ? replaceOutsideCode(message, (part) => part.replace(cited, '')) : message, found);
    }
    const whole = messages.filter((message) => message.trim()).join('\n');
    notify(whole, found);
    if (found.opensPane) {
      const { htmlGroups, codeBlocks } = getCodeBlockContents(whole);
      for (const { html, css, js } of htmlGroups) found.push(['page', html + css], ['script', js]);
      for (const { lang, code } of codeBlocks) if (lang === 'svg' || (lang === 'xml' && code.includes('<svg'))) found.push(['page', code]);
    }
  }
  // Diagrams and pages count if they hold one of the ways in which they can ask for something.
  const page = /<script|\ssrc(set)?=["']?(http|\/)|<image|<link[^>]*\/\/|url\(["']?[^#"']|\son\w+=/i;
  const asks = { page, diagram: new RegExp(`${page.source}|"url"|@{ img:`, 'i') };
  return found.filter(([kind, what]) => what && (asks[kind]?.test(what) ?? true));
}
