/** The bits of a topic's or a broker's `perm`. */
export const Perm = {
  /** A send may create a topic from this one. */
  INHERIT: 1,
  WRITE: 2,
  READ: 4,
  READ_WRITE: 6,
} as const;

export const isReadable = (perm: number): boolean => (perm & Perm.READ) !== 0;
export const isWritable = (perm: number): boolean => (perm & Perm.WRITE) !== 0;
export const isInheritable = (perm: number): boolean => (perm & Perm.INHERIT) !== 0;
