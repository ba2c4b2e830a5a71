// One of the operator's pages, whose text the server has put in.
import { showNavigation } from '../ui/site.js';

showNavigation();
