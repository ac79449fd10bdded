
// ---- The lists. Only the commands in sight have rows, so that a long frame stays quick.

const ROW_HEIGHT = 22;
const commands = {shown: [], chosen: null, box: find('#commands'), filter: find('#lists input')};
const warnings = findAll('.warning').map(node => ({node, bit: 1n << BigInt(node.dataset.finding)}));

const warningsOf = action => action.findings === '0' ? [] : warnings.filter(({bit}) => BigInt(action.findings) & bit);
const warningText = ({node}) => node.dataset.text;

function commandRow(action, place) {
  const found = warningsOf(action), cell = (className, ...content) => element('span', {className}, ...content);
  const row = element('div', {className: 'command', id: `command-${action.index}`, role: 'option'},
    cell('number dim', `#${action.index}`),
    cell('', action.wrapped ? cell('wrap', `wraps ${action.wrapped} `) : '', element('b', {}, action.name), ' ', action.text),
    cell('dim', lineOf(action)), cell('number', action.pixels ? `${action.pixels} px` : ''),
    cell('number', action.ms >= 0.001 ? `${action.ms.toFixed(3)} ms` : ''));
  row.classList.toggle('works', action.kind >= ACTION_DRAW);
  row.classList.toggle('warn', found.length > 0);
  row.setAttribute('aria-selected', action === commands.chosen);
  row.style.top = `${place * ROW_HEIGHT}px`;
  row.title = [action.word, action.text, ...found.map(warningText)].filter(Boolean).join('\n');
  row.onclick = () => toggleAction(action);
  return row;
}

function showCommands() {
  const {box, shown} = commands, first = Math.floor(box.scrollTop / ROW_HEIGHT);
  const inSight = shown.slice(first, first + box.clientHeight / ROW_HEIGHT + 2);
  box.firstChild.replaceChildren(...inSight.map((action, index) => commandRow(action, first + index)));
}

function searchText(action) {
  return action.searchText ??= [action.name, action.text, action.formula0, action.formula1, action.formula2,
    action.formula3, lineOf(action), action.wrapped ? 'wraps wrapped' : '',
    ...warningsOf(action).map(found => `warnings ${found.node.textContent}`)].join(' ').toLowerCase();
}

// A command's number and a whole source line must match exactly, and any other word may be anywhere.
function matcherOf(word) {
  if (/^#\d+$/.test(word)) return action => action.index === Number(word.slice(1));
  const line = record.lines.find(({text}) => text.toLowerCase() === word);
  return line ? action => action.line === line.index : action => searchText(action).includes(word);
}

function filterCommands(text = commands.filter.value) {
  const matchers = text.toLowerCase().split(/\s+/).filter(Boolean).map(matcherOf), {actions} = record;
  commands.filter.value = text;
  commands.shown = actions.filter(action => matchers.every(matches => matches(action)));
  commands.box.firstChild.style.height = `${commands.shown.length * ROW_HEIGHT}px`;
  find('#lists output').textContent = matchers.length ? `${commands.shown.length} of ${actions.length}` : actions.length;
  showCommands();
}

function revealChosen() {
  const {box, shown, chosen} = commands, top = shown.indexOf(chosen) * ROW_HEIGHT;
  if (top >= 0) box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight));
  showCommands();
}

// With null, it chooses none.
function chooseAction(action) {
  commands.chosen = action;
  if (action && !commands.shown.includes(action)) filterCommands('');
  commands.box.setAttribute('aria-activedescendant', action ? `command-${action.index}` : '');
  revealChosen();
  outline(`#${action?.index} ${action?.name}`, action ? [action] : []);
}

const toggleAction = action => chooseAction(action === commands.chosen ? null : action);

function chooseLine(line) {
  const {text} = record.lines[line], again = picture.outlined?.name === text;
  chooseAction(null);
  if (!again) outline(text, record.actions.filter(action => action.line === line));
}

function moveChoice(event) {
  const {shown, chosen, box} = commands, page = Math.max(Math.floor(box.clientHeight / ROW_HEIGHT) - 1, 1);
  const move = {ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity}[event.key];
  if (!move || !shown.length) return;
  event.preventDefault();
  const from = shown.includes(chosen) ? shown.indexOf(chosen) : Math.ceil(box.scrollTop / ROW_HEIGHT) - 1;
  chooseAction(shown[Math.min(Math.max(from + move, 0), shown.length - 1)]);
}

function showTab(chosen) {
  for (const tab of findAll('.tab')) {
    tab.hidden = tab !== chosen;
    tab.button.setAttribute('aria-pressed', tab === chosen);
  }
  revealChosen();
}

function setUpLists() {
  for (const tab of findAll('.tab'))
    find('#tabs').append(tab.button = element('button', {onclick: () => showTab(tab)}, tab.dataset.name));
  for (const anchor of findAll('.ranking a')) {
    const {action, line} = anchor.dataset;
    anchor.replaceWith(link(anchor.textContent, () => line ? chooseLine(Number(line)) : toggleAction(record.actions[action])));
  }
  for (const warning of warnings) {
    const first = record.actions.find(action => warningsOf(action).includes(warning));
    if (first) warning.node.append(link(`#${first.index} ${first.name}`, () => toggleAction(first)));
  }
  const {box, filter} = commands;
  box.onscroll = showCommands;
  box.onkeydown = moveChoice;
  new ResizeObserver(showCommands).observe(box);
  filter.oninput = () => {
    showTab(box);
    filterCommands();
  };
  filter.onkeydown = event => {
    if (event.key === 'Enter' && commands.shown.length) chooseAction(commands.shown[0]);
    else if (event.key.startsWith('Arrow')) moveChoice(event);
  };
  find('#outlined').onclick = () => chooseAction(null);
  addEventListener('keydown', event => event.key === 'Escape' && chooseAction(null));

  filterCommands();
  const failure = find('.warning.fails');
  find('#warnings')?.button.classList.toggle('warn', Boolean(failure));
  showTab(failure ? find('#warnings') : box);
}
