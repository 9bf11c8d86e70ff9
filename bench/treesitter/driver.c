// Drives native tree-sitter for the benchmarks. It is linked with one grammar, named by
// -DLANGUAGE, and takes the path of that grammar's highlight query. Given files too, it
// highlights them and ends; otherwise it answers requests.
//
// A request is a line "COMMAND A B N" and then N bytes. The answer is a line of numbers.
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tree_sitter/api.h>

const TSLanguage *LANGUAGE(void);

enum { VIEWPORT = 2048, MAX_QUERY = 1 << 20 };

static TSParser *parser;
static TSQuery *query;
static TSQueryCursor *cursor;
static TSTree *kept;
static char *text;
static uint32_t length;

static long long cpu_clock(void) {
  struct timespec t;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
  return t.tv_sec * 1000000000LL + t.tv_nsec;
}

static TSTree *parse(TSTree *old) { return ts_parser_parse_string(parser, old, text, length); }

// Visits the captures in a range, in order. If names is not NULL, each byte's entry gets a
// bit for each capture over it. Patterns with predicates set none, as nothing here tests those.
static void highlight(TSTree *tree, uint32_t start, uint32_t end, uint64_t *names) {
  ts_query_cursor_set_byte_range(cursor, start, end);
  ts_query_cursor_exec(cursor, query, ts_tree_root_node(tree));
  TSQueryMatch match;
  uint32_t index, predicates;
  while (ts_query_cursor_next_capture(cursor, &match, &index)) {
    if (!names) continue;
    ts_query_predicates_for_pattern(query, match.pattern_index, &predicates);
    if (predicates) continue;
    TSQueryCapture capture = match.captures[index];
    uint32_t stop = ts_node_end_byte(capture.node);
    for (uint32_t i = ts_node_start_byte(capture.node); i < stop; i++) names[i] |= 1ULL << capture.index % 64;
  }
}

// Answers with the mean CPU time of a parse, in nanoseconds.
static void time_parses(uint32_t count, bool with_query) {
  long long total = 0;
  for (uint32_t i = 0; i < count; i++) {
    long long start = cpu_clock();
    TSTree *tree = parse(NULL);
    if (with_query) highlight(tree, 0, length, NULL);
    total += cpu_clock() - start;
    ts_tree_delete(tree);
  }
  printf("%lld", total / count);
}

static size_t heap(void) {
  struct mallinfo2 info = mallinfo2();
  return info.uordblks + info.hblkhd;
}

// Keeps a tree for the edits that follow. Answers with the bytes that such a tree takes.
static void keep_tree(void) {
  ts_tree_delete(kept);
  kept = parse(NULL);
  size_t before = heap();
  TSTree *second = parse(NULL);
  printf("%zu", heap() - before);
  ts_tree_delete(second);
}

static TSPoint point_at(uint32_t offset) {
  TSPoint point = {0, 0};
  const char *line = text, *end = text + offset;
  for (const char *found; (found = memchr(line, '\n', end - line)); line = found + 1) point.row++;
  point.column = end - line;
  return point;
}

static void splice(uint32_t start, uint32_t end, const char *insert, uint32_t size) {
  text = realloc(text, length + size + 1);
  memmove(text + start + size, text + end, length - end);
  memcpy(text + start, insert, size);
  length += size - (end - start);
}

// Answers with the time to edit the kept tree, parse again and query the viewport.
static void time_edit(uint32_t start, uint32_t end, const char *insert, uint32_t size) {
  TSInputEdit edit = {start, end, start + size, point_at(start), point_at(end), {0, 0}};
  splice(start, end, insert, size);
  edit.new_end_point = point_at(start + size);
  long long begun = cpu_clock();
  TSTree *old = kept;
  ts_tree_edit(old, &edit);
  kept = parse(old);
  highlight(kept, start > VIEWPORT / 2 ? start - VIEWPORT / 2 : 0, start + VIEWPORT / 2, NULL);
  printf("%lld", cpu_clock() - begun);
  ts_tree_delete(old);
}

// Answers with pairs: a length, and the set of capture names over that many bytes.
static void print_captures(void) {
  uint64_t *names = calloc(length + 1, sizeof *names);
  TSTree *tree = parse(NULL);
  highlight(tree, 0, length, names);
  for (uint32_t start = 0, end = 0; start < length; start = end) {
    while (end < length && names[end] == names[start]) end++;
    printf("%u %lld ", end - start, (long long)names[start]);
  }
  ts_tree_delete(tree);
  free(names);
}

static TSQuery *load_query(const char *path) {
  static char source[MAX_QUERY];
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  uint32_t size = fread(source, 1, sizeof source, file), offset;
  fclose(file);
  TSQueryError error;
  return ts_query_new(LANGUAGE(), source, size, &offset, &error);
}

// Answers with the CPU time to compile the query, parse and highlight, as a new process must.
static void time_start(const char *path) {
  ts_query_delete(query);
  long long start = cpu_clock();
  query = load_query(path);
  TSTree *tree = parse(NULL);
  highlight(tree, 0, length, NULL);
  printf("%lld", cpu_clock() - start);
  ts_tree_delete(tree);
}

// Reads, parses and highlights some files, and prints for each whether it has an error.
static int highlight_files(char **paths, int count) {
  for (int i = 0; i < count; i++) {
    FILE *file = fopen(paths[i], "rb");
    if (!file || fseek(file, 0, SEEK_END)) return 2;
    length = ftell(file);
    rewind(file);
    text = realloc(text, length + 1);
    if (fread(text, 1, length, file) != length) return 2;
    fclose(file);
    TSTree *tree = parse(NULL);
    highlight(tree, 0, length, NULL);
    puts(ts_node_has_error(ts_tree_root_node(tree)) ? "error" : "ok");
    ts_tree_delete(tree);
  }
  return 0;
}

int main(int argc, char **argv) {
  parser = ts_parser_new();
  cursor = ts_query_cursor_new();
  if (argc < 2 || !ts_parser_set_language(parser, LANGUAGE()) || !(query = load_query(argv[1]))) {
    fputs("driver: cannot load the grammar or its query\n", stderr);
    return 2;
  }
  if (argc > 2) return highlight_files(argv + 2, argc - 2);
  char command[16];
  uint32_t a, b, size;
  while (scanf("%15s %u %u %u%*c", command, &a, &b, &size) == 4) {
    char *data = malloc(size + 1);
    if (fread(data, 1, size, stdin) != size) return 2;
    if (!strcmp(command, "text")) splice(0, length, data, size);
    else if (!strcmp(command, "parse")) time_parses(a, false);
    else if (!strcmp(command, "highlight")) time_parses(a, true);
    else if (!strcmp(command, "start")) time_start(argv[1]);
    else if (!strcmp(command, "keep")) keep_tree();
    else if (!strcmp(command, "edit")) time_edit(a, b, data, size);
    else if (!strcmp(command, "captures")) print_captures();
    else return 2;
    free(data);
    putchar('\n');
    fflush(stdout);
  }
  return 0;
}
