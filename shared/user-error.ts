/** A fault that the user can fix. Its message names the cause and the next step, and is shown with no stack. */
export class UserError extends Error {}
