// The analysis of the game in the address.
import { showAnalysis } from '../analysis/screen.js';
import { linkedStudy } from '../analysis/study.js';
import { seatPlayed } from '../game/links.js';
import { showRefusal } from '../game/position-link.js';
import { withRules } from '../game/with-rules.js';
import { PAGE_LIFE } from '../ui/lifetime.js';

withRules(() => {
  const study = linkedStudy();
  if ('problem' in study) showRefusal(study, 'Analyse from an empty board');
  else showAnalysis(PAGE_LIFE, study, seatPlayed(study.game));
});
