const placeholder =
  /^(?:(?:please\W?)?(?:change|replace)[\W_]?(?:me|this|it\b).*|your[\W_].*(?:secret|password|key).*|<.*>|x+|secret|password|admin|todo|example|placeholder)$/i;

/** Whether a secret is one that a template ships with, and so one that anybody could guess. */
export function isPlaceholder(secret: string): boolean {
  return placeholder.test(secret);
}
