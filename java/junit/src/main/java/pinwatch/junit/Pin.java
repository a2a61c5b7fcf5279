package pinwatch.junit;

/**
 * A pin as the agent reports it, or {@code count} of them at one site.
 *
 * @param culprit as Java prints a frame
 * @param caller likewise, or empty
 * @param text as the agent's text log prints it, with the advice and the stack
 */
record Pin(String reason, String culprit, String caller, long nanos, long count, boolean warmUp,
    long threadId, String text) {
  static Pin fromRow(String[] row) {
    return new Pin(row[0], row[1], row[2], Long.parseLong(row[3]), Long.parseLong(row[4]),
        Boolean.parseBoolean(row[5]), Long.parseLong(row[6]), row[8]);
  }

  String site() {
    return reason + " in " + culprit + (caller.isEmpty() ? "" : ", called from " + caller);
  }

  /** Whether {@code name} is the reason, or encloses the culprit or the caller. */
  boolean isAt(String name) {
    return reason.equals(name) || encloses(name, culprit) || encloses(name, caller);
  }

  private static boolean encloses(String name, String frame) {
    return frame.startsWith(name)
        && (frame.length() == name.length() || ".$(".indexOf(frame.charAt(name.length())) >= 0);
  }
}
