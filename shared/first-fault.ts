import type * as z from 'zod';

/** For `safeParse`. Describing each of a body's faults can take a thousand times the body's size. */
export const FIRST_FAULT_ONLY: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };
