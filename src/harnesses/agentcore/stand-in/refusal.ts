const STATUSES = {
  ValidationException: 400,
  AccessDeniedException: 403,
  ResourceNotFoundException: 404,
  ConflictException: 409,
  ThrottlingException: 429,
  InternalServerException: 500,
};

/** An error as the service reports it. */
export class Refusal extends Error {
  override readonly name: keyof typeof STATUSES;
  readonly status: number;

  constructor(name: keyof typeof STATUSES, message: string) {
    super(message);
    this.name = name;
    this.status = STATUSES[name];
  }
}

export function requireValid(valid: unknown, what: string): asserts valid {
  if (!valid) throw new Refusal('ValidationException', `${what} is not valid`);
}
