// An unknown or expired link. The words are in missing.html.
import { showNavigation } from '../ui/site.js';

showNavigation({ newGame: false });
