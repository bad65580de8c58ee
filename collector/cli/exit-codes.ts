export const EXIT_STUCK = 1;
/** Also for a mistyped command line, so that a script never takes its own typo for a stuck turn. */
export const EXIT_CANNOT_ANSWER = 2;
