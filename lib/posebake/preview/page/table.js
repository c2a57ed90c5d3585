// The table, in which a row is chosen, and the page's start.
/* global element, input, make, Show, Player */

/** @param {Table['columns'][number]} column @param {string} tag */
function heading({ name, meaning }, tag) {
  const label = make(tag, name);
  if (meaning) label.append(make('small', meaning));
  return label;
}

/** Its name is a button, so that the keyboard reaches it. @param {Row} row @param {Table} table */
function lineOf(row, table) {
  const line = make('tr', '', row.level);
  line.classList.toggle('playable', row.show >= 0);
  const name = line.appendChild(make('td'));
  name.append(Object.assign(make('button', row.cells[0]), { tabIndex: -1 }));
  // A row with fewer cells than columns has room for its reason beside them.
  const isShort = row.cells.length < table.columns.length;
  if (row.reason && !isShort) name.append(make('div', row.reason, 'reason'));
  row.cells.slice(1).forEach((cell, index) => {
    const box = line.appendChild(make('td'));
    if (isShort) {
      box.setAttribute('colspan', String(table.columns.length - 1));
      box.append(`${cell}: ${row.reason}`);
    } else {
      box.append(make('span', `${table.columns[index + 1].name}: `, 'column'), cell);
    }
  });
  return line;
}

/** A narrow table has room for one figure, so all of the chosen row's stand below. @param {Row} row @param {Table} table */
function showFigures(row, table) {
  const cells = row.cells.length < table.columns.length ? [] : row.cells.slice(1);
  element('figures').replaceChildren(...cells.flatMap((cell, index) => [heading(table.columns[index + 1], 'dt'), make('dd', cell)]));
}

/** @param {string} id */
function copy(id) {
  input(id).select();
  // Where the browser refuses, the text stays selected for the user to copy.
  navigator.clipboard?.writeText(input(id).value).catch(() => {});
}

function main() {
  const { table, shows, characters } = /** @type {Page} */ (JSON.parse(element('data').textContent ?? ''));
  const player = new Player();
  /** @type {Show[]} */
  const unpacked = [];
  const lines = table.rows.map((row) => lineOf(row, table));
  const buttons = lines.map((line) => /** @type {HTMLButtonElement} */ (line.querySelector('button')));
  /** The table is one stop for Tab, and the arrows move within it. @param {number} index */
  const makeTabStop = (index) => buttons.forEach((button, at) => (button.tabIndex = at === index ? 0 : -1));
  /** @param {number} index */
  const choose = (index) => {
    const row = table.rows[index];
    makeTabStop(index);
    showFigures(row, table);
    lines.forEach((line, at) => line.classList.toggle('chosen', at === index));
    const show = row.show < 0 ? null : (unpacked[row.show] ??= new Show(shows[row.show], characters));
    const avatar = show?.figures[row.figure].character.name;
    element('chosen').textContent = row.cells[0] + (avatar ? ` on ${avatar}` : '');
    element('remarks').replaceChildren(
      ...row.remarks.map(({ text, warning }) => (warning ? make('li', `Warning: ${text}`, 'warning') : make('li', text))),
    );
    element('elsewhere').hidden = !row.command;
    input('command').value = row.command;
    player.open(show, row.figure);
  };
  lines.forEach((line, index) => {
    line.onclick = () => choose(index);
    line.onkeydown = (event) => {
      const goal = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: lines.length - 1 }[event.key];
      if (goal === undefined) return;
      event.preventDefault();
      if (!(goal in buttons)) return;
      makeTabStop(goal);
      buttons[goal].focus();
    };
  });

  document.title = element('title').textContent = table.title;
  element('summary').textContent = table.summary;
  element('columns').append(...table.columns.map((column) => heading(column, 'th')));
  for (const line of lines) element('rows').append(line);
  element('passed').hidden = table.passedOver.length === 0;
  for (const name of table.passedOver) element('passed-over').append(make('li', name));
  for (const button of document.querySelectorAll('[data-copy]'))
    button.addEventListener('click', () => copy(button.getAttribute('data-copy') ?? ''));
  if (lines.length > 0) choose(Math.max(0, table.rows.findIndex((row) => row.show >= 0)));
}

addEventListener('DOMContentLoaded', main);
