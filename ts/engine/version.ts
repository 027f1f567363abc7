/** The version in package.json. A test keeps them equal. */
export const VERSION = "0.1.0";
