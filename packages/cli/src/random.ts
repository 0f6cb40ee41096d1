import { closeSync, openSync, readSync } from "node:fs";

/** The system's random bytes. Read directly where that is possible, since loading Web Crypto takes longer than a write. */
export function randomBytes(length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  return process.platform !== "win32" && readDevice(bytes) ? bytes : crypto.getRandomValues(bytes);
}

function readDevice(bytes: Uint8Array): boolean {
  let device: number | undefined;
  try {
    device = openSync("/dev/urandom", "r");
    return readSync(device, bytes) === bytes.length;
  } catch {
    // A sandbox may hide the device.
    return false;
  } finally {
    if (device !== undefined) closeSync(device);
  }
}
