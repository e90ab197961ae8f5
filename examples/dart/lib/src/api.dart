import 'dart:async';
import 'dart:convert';
import 'dart:io';

import 'address.dart';
import 'exception.dart';

enum AgeGroup { adult, minor }

/// A learner's id, and a new token for their device.
typedef LinkedLearner = ({String id, String token});

/// The REST routes that surround a call.
final class TutorApi {
  /// [token] is an app key on your back end, or a learner's token in the app.
  TutorApi(this.server, {required String token}) : _token = token;

  static const _deadline = Duration(seconds: 30);
  static const _pollEvery = Duration(milliseconds: 500);

  final Uri server;
  final String _token;

  /// Creates or finds the learner for your account [externalId].
  ///
  /// This needs an app key, which must never ship inside an app.
  Future<LinkedLearner> linkLearner({
    required String externalId,
    required String name,
    required AgeGroup ageGroup,
    String timezone = 'UTC',
    Duration tokenLife = const Duration(days: 1),
  }) async {
    final linked = await request(
      'POST',
      ['learners'],
      {
        'external_id': externalId,
        'name': name,
        'age_group': ageGroup.name,
        'timezone': timezone,
        'expires_in': tokenLife.inSeconds,
      },
    );
    return (id: linked['id'] as String, token: linked['token'] as String);
  }

  /// Signs a learner out everywhere. This needs an app key.
  Future<void> revokeTokens(String learnerId) =>
      request('DELETE', ['learners', learnerId, 'tokens']);

  /// Waits for the review of a finished call. This needs the learner's token.
  Future<Map<String, Object?>> report(String sessionId) async {
    while (true) {
      switch (await request('GET', ['session', sessionId])) {
        case {'report': final Map<String, Object?> report}:
          return report;
        case {'status': 'failed', 'failure': final failure}:
          throw TutorException('review_failed', '$failure');
      }
      await Future<void>.delayed(_pollEvery);
    }
  }

  /// Calls any JSON route. Throws a [TutorException] unless it succeeds.
  Future<Map<String, Object?>> request(
    String method,
    List<String> path, [
    Map<String, Object?>? body,
  ]) async {
    final http = HttpClient();
    try {
      return await _exchange(http, method, path, body).timeout(_deadline);
    } on TutorException {
      rethrow;
    } on Exception catch (cause) {
      throw TutorException.unreachable(server, cause);
    } finally {
      http.close(force: true);
    }
  }

  Future<Map<String, Object?>> _exchange(
    HttpClient http,
    String method,
    List<String> path,
    Map<String, Object?>? body,
  ) async {
    final request = await http.openUrl(method, server.route(path));
    request.headers.set(HttpHeaders.authorizationHeader, 'Bearer $_token');
    if (body != null) {
      request.headers.contentType = ContentType.json;
      request.write(jsonEncode(body));
    }
    final response = await request.close();
    if (response.statusCode == HttpStatus.noContent) return {};
    switch (jsonDecode(await utf8.decodeStream(response))) {
      case final Map<String, Object?> answer when response.statusCode < 300:
        return answer;
      case {'error': final Map<String, Object?> error}:
        final wait = response.headers.value(HttpHeaders.retryAfterHeader);
        throw TutorException.fromJson(
          error,
          retryAfterSeconds: int.tryParse(wait ?? ''),
        );
    }
    throw HttpException('status ${response.statusCode}');
  }
}
