// What the service worker shows in place of a page that it can neither fetch nor find. The address stays that page's.
import { showNavigation } from '../ui/site.js';

const retry = () => location.reload();

showNavigation();
document.querySelector('main button')?.addEventListener('click', retry);
addEventListener('online', retry);
