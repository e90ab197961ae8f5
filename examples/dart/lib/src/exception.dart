/// The server refused, with its [code], or could not be reached.
final class TutorException implements Exception {
  const TutorException(this.code, this.message, {this.retryAfter});

  /// Reads an error as REST and the socket both word it.
  TutorException.fromJson(Map<String, Object?> json, {int? retryAfterSeconds})
      : code = json['code'] as String,
        message = json['message'] as String,
        retryAfter = retryAfterSeconds == null
            ? null
            : Duration(seconds: retryAfterSeconds);

  TutorException.unreachable(Uri server, Object cause)
      : this('unreachable', 'No voice-tutor answers at $server ($cause).');

  final String code;
  final String message;
  final Duration? retryAfter;

  @override
  String toString() => '$code: $message';
}
