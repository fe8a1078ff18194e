package tidemark.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;

/**
 * A command or an event, written as {@code name?key=value&…}. A JSON library would add to the start-up time and
 * memory that the benchmark charges to the peer.
 */
record Message(String name, Map<String, String> values) {
  static Message of(String name, Map<String, ?> values) {
    var message = new Message(name, new LinkedHashMap<>());
    values.forEach(message::with);
    return message;
  }

  static Message parse(String line) {
    var parts = line.split("[?&]");
    var message = of(parts[0], Map.of());
    for (int i = 1; i < parts.length; i++) {
      var pair = parts[i].split("=", 2);
      message.with(URLDecoder.decode(pair[0], UTF_8), URLDecoder.decode(pair[1], UTF_8));
    }
    return message;
  }

  Message with(String key, Object value) {
    values.put(key, String.valueOf(value));
    return this;
  }

  void print() {
    var line = new StringJoiner("&", name + "?", "");
    values.forEach((key, value) -> line.add(key + "=" + URLEncoder.encode(value, UTF_8)));
    System.out.println(line);
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  String text(String key) {
    if (!has(key)) throw new IllegalArgumentException(name + " needs " + key);
    return values.get(key);
  }

  int number(String key) {
    return Integer.parseInt(text(key));
  }

  int number(String key, int fallback) {
    return has(key) ? number(key) : fallback;
  }

  boolean flag(String key) {
    return Boolean.parseBoolean(values.get(key));
  }

  /** The values whose keys begin with the prefix, without it. */
  Properties under(String prefix) {
    var properties = new Properties();
    values.forEach((key, value) -> {
      if (key.startsWith(prefix)) properties.setProperty(key.substring(prefix.length()), value);
    });
    return properties;
  }
}
