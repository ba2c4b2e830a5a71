// The operator's page. It shows nothing until it is given the admin token.
import { adminToken, askAsOperator, keepAdminToken } from '../admin/api.js';
import { showDashboard } from '../admin/dashboard.js';
import { field, h, mount } from '../ui/dom.js';
import { createSlowForm } from '../ui/forms.js';
import { PAGE_LIFE, partOf } from '../ui/lifetime.js';
import { showTrouble } from '../ui/notices.js';

if (adminToken()) enter();
else askForToken();

function enter() {
  const life = partOf(PAGE_LIFE);
  showDashboard(life.signal, () => {
    life.abort();
    keepAdminToken('');
    showTrouble(null);
    askForToken();
  });
}

function askForToken() {
  const input = h('input', { id: 'token', type: 'password', autocomplete: 'current-password', required: true });
  const submit = h('button', { class: 'primary' }, 'Sign in');
  const hint = h('p', { class: 'hint' }, "It is the server's --admin-token. This tab keeps it until it is closed.");
  const warning = !isSecureContext && h('p', { class: 'error' }, 'This page is not on HTTPS, so anyone on the network can read the token.');
  mount(h('div', { class: 'admin' }, h('h1', {}, 'Admin'), createSlowForm('card', signIn, submit, field('Admin token', input), hint, warning, submit)));

  async function signIn() {
    const key = input.value.trim();
    const answer = await askAsOperator('/admin/status', { key });
    if (!answer.ok) return answer.message;
    keepAdminToken(key);
    enter();
    return null;
  }
}
