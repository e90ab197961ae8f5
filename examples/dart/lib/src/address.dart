extension Routes on Uri {
  /// Keeps the prefix of a server that is mounted below a proxy's root.
  Uri route(List<String> segments) => replace(
        pathSegments: [...pathSegments.where((s) => s.isNotEmpty), ...segments],
      );
}
