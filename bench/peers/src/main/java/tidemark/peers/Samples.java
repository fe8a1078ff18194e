package tidemark.peers;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Values for contexts and job data, on which Tidemark's decoders are tested. */
final class Samples {
  private static final Instant INSTANT = Instant.parse("2026-10-31T02:00:00.123456789Z");

  /** What Spring Batch can store as JSON too. It is longer than SHORT_CONTEXT. */
  static Map<String, Object> common() {
    var values = new HashMap<String, Object>();
    values.put("text", "Z\u00fcrich \u534e\u4e1c \ud83c\udf0a \"9007199254740993\" \\");
    values.put("longText", "x".repeat(2600));
    values.put("int", 7);
    values.put("long", 5L);
    values.put("hugeLong", 9007199254740993L);
    values.put("double", 0.5);
    values.put("boolean", true);
    values.put("decimal", new BigDecimal("-12345678901234567890.10"));
    values.put("date", Date.from(INSTANT));
    values.put("list", new ArrayList<>(List.of("java.lang.Long", 2L)));
    values.put("map", new LinkedHashMap<>(Map.of("id", 60L)));
    return values;
  }

  static Map<String, Object> all() {
    var values = common();
    values.put("scalars", list((byte) -1, (short) -2, 'c', 0.1f, Double.NaN, Long.MIN_VALUE, "a\0b", null));
    values.put("numbers", list(BigInteger.TWO.pow(70), BigInteger.ZERO, new BigDecimal("0.005"),
        new BigDecimal("1E+3"), new AtomicLong(3)));
    values.put("names", list(UUID.fromString("f81d4fae-7dec-11d0-a765-00a0c91e6bf6"), URI.create("urn:a"),
        DayOfWeek.MONDAY, String.class, TimeZone.getTimeZone("Europe/Berlin")));
    var zoned = INSTANT.atZone(ZoneId.of("Europe/Berlin"));
    values.put("times", list(INSTANT, Timestamp.from(INSTANT), new Date(-1), zoned.toLocalDate(), LocalTime.of(2, 0),
        LocalTime.of(2, 30), LocalTime.of(0, 0, 5), zoned.toLocalDateTime(), zoned, INSTANT.atZone(ZoneOffset.UTC),
        INSTANT.atOffset(ZoneOffset.ofHoursMinutes(-3, -20)), zoned.toOffsetDateTime().toOffsetTime(),
        zoned.getZone(), Year.of(2026), YearMonth.of(2026, 10), MonthDay.of(12, 25), Period.of(1, 2, 3),
        Duration.ofMillis(-1500)));
    var items = List.of(1, 2);
    values.put("lists", list(items, Arrays.asList(1, 2), new LinkedList<>(items), new ArrayDeque<>(items),
        new Vector<>(items), new LinkedHashSet<>(items), new TreeSet<>(items), new PriorityQueue<>(items),
        new CopyOnWriteArrayList<>(items), Collections.unmodifiableList(new ArrayList<>(items)),
        Collections.synchronizedSet(new TreeSet<>(items)), new int[] {1, 2}, new Long[] {1L, 2L}));
    var entries = Map.of("a", 1);
    values.put("maps", list(entries, new TreeMap<>(entries), new Hashtable<>(entries),
        new ConcurrentHashMap<>(entries), Collections.unmodifiableMap(entries), Collections.singletonMap("a", 1)));
    values.put("others", list(Collections.emptyList(), Collections.emptyMap(), Collections.singleton(1),
        EnumSet.of(Month.MAY), new EnumMap<>(Map.of(Month.MAY, 5)), Map.of(items, "key"), Map.of("__proto__", 1),
        new byte[] {1, 2, 3}));
    values.put("custom", new Account());
    return values;
  }

  private static List<Object> list(Object... items) {
    return new ArrayList<>(Arrays.asList(items));
  }

  private static class Entity implements Serializable {
    final long id = 42;
  }

  private static final class Account extends Entity {
    final String owner = "north";
    final Account parent = this;
  }
}
