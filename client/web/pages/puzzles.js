// The puzzle of the day, the series, or the player's own mistakes.
import { linkParameters } from '../game/position-link.js';
import { showRulesProblem, withRules } from '../game/with-rules.js';
import { loadCollection } from '../puzzles/collection.js';
import { showPractice } from '../puzzles/practice.js';
import { showProvedPuzzles } from '../puzzles/proved.js';
import { PAGE_LIFE } from '../ui/lifetime.js';

withRules(() => {
  if (linkParameters().has('mistakes')) showPractice(PAGE_LIFE);
  else loadCollection().then((collection) => showProvedPuzzles(PAGE_LIFE, collection), showRulesProblem);
});
