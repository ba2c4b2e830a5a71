// An unknown or expired link. The words are in missing.html.
import { createCodeForm } from '../start/code-form.js';
import { showNavigation } from '../ui/site.js';

showNavigation({ newGame: false });
document.querySelector('.message .primary')?.before(createCodeForm());
