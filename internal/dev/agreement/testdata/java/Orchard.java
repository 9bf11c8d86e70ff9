package example.orchard;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Counts the fruit of some trees. */
public final class Orchard<T extends Comparable<T>> implements Iterable<T> {
  private static final long LIMIT = 0xFF_FFL << 2;
  private final Map<String, List<T>> rows;

  sealed interface Fruit permits Apple {}

  record Apple(double grams, char grade) implements Fruit {}

  enum Season { SPRING, AUTUMN }

  Orchard(Map<String, List<T>> rows) {
    this.rows = rows; // not copied
  }

  @Override
  public java.util.Iterator<T> iterator() {
    List<T> all = new ArrayList<>();
    rows.forEach((name, row) -> all.addAll(row));
    return all.stream().sorted(T::compareTo).iterator();
  }

  static String describe(Object fruit, Season season, int... counts) throws Exception {
    int total = 0;
    for (int i = 0; i < counts.length && total < LIMIT; i++) {
      total += (int) (counts[i] * 1.5e0f) >> 1;
    }
    if (fruit instanceof Apple apple && apple.grade() != '\'') {
      return "apple\t%d".formatted(total);
    }
    /* Nothing is ripe in spring. */
    return switch (season) {
      case SPRING -> throw new IllegalStateException("too early");
      default -> """
          no "apples"
          """;
    };
  }
}
