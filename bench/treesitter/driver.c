// Drives native tree-sitter for the benchmarks. It is linked with one grammar,
// and takes the path of that grammar's highlight query. Given files too, it
// highlights them, with their guests, and ends; otherwise it answers requests.
//
// A request is a line "COMMAND A B N" and then N bytes. The answer is a line of numbers.
#include <ctype.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tree_sitter/api.h>

const TSLanguage *language(void);

enum { VIEWPORT = 2048, MAX_QUERY = 1 << 20, MAX_GUESTS = 256, MAX_NAME = 32, MAX_PATH = 4096 };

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

static TSQuery *load_query(const TSLanguage *grammar, const char *path) {
  static char source[MAX_QUERY];
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  uint32_t size = fread(source, 1, sizeof source, file), offset;
  fclose(file);
  TSQueryError error;
  return ts_query_new(grammar, source, size, &offset, &error);
}

// Answers with the CPU time to compile the query, parse and highlight, as a new process must.
static void time_start(const char *path) {
  ts_query_delete(query);
  long long start = cpu_clock();
  query = load_query(language(), path);
  TSTree *tree = parse(NULL);
  highlight(tree, 0, length, NULL);
  printf("%lld", cpu_clock() - start);
  ts_tree_delete(tree);
}

// A layer is the text that one grammar reads: the whole file, or the ranges of an injection.
typedef struct {
  const TSLanguage *grammar;
  TSQuery *query;
  TSRange *ranges;
  uint32_t count;
} Layer;

// Returns a layer for the guest of a name, which is a folder in $GUESTS. Each is loaded when it is first needed.
// The query is NULL if there is no such guest.
static Layer guest(const char *name, uint32_t size) {
  static struct { char name[MAX_NAME], folder[MAX_PATH]; Layer layer; } known[MAX_GUESTS];
  static int count;
  char lower[MAX_NAME] = {0}, path[2 * MAX_PATH];
  if (size >= MAX_NAME || count == MAX_GUESTS || !getenv("GUESTS")) return (Layer){0};
  for (uint32_t i = 0; i < size; i++) lower[i] = isalnum((unsigned char)name[i]) ? tolower(name[i]) : '_';
  for (int i = 0; i < count; i++)
    if (!strcmp(known[i].name, lower)) return known[i].layer;
  strcpy(known[count].name, lower);
  char *folder = known[count].folder;
  Layer *layer = &known[count++].layer;
  snprintf(path, sizeof path, "%s/%s", getenv("GUESTS"), lower);
  if (!realpath(path, folder)) return *layer;
  for (int i = 0; i < count - 1; i++)
    if (!strcmp(known[i].folder, folder)) return *layer = known[i].layer;
  snprintf(path, sizeof path, "%s/language.so", folder);
  void *library = dlopen(path, RTLD_NOW);
  if (!library) return *layer;
  layer->grammar = ((const TSLanguage *(*)(void))dlsym(library, "language"))();
  snprintf(path, sizeof path, "%s/query", folder);
  layer->query = load_query(layer->grammar, path);
  return *layer;
}

static bool is_named(const TSQuery *in, TSQueryCapture capture, const char *name) {
  uint32_t size;
  return !strcmp(ts_query_capture_name_for_id(in, capture.index, &size), name);
}

// Returns the guest of an injection: the text of its language capture, or else the value that its pattern sets.
static Layer guest_of(const TSQuery *in, TSQueryMatch match) {
  for (int i = 0; i < match.capture_count; i++) {
    TSNode node = match.captures[i].node;
    if (is_named(in, match.captures[i], "injection.language"))
      return guest(text + ts_node_start_byte(node), ts_node_end_byte(node) - ts_node_start_byte(node));
  }
  uint32_t count, size;
  const TSQueryPredicateStep *steps = ts_query_predicates_for_pattern(in, match.pattern_index, &count);
  if (count < 3) return (Layer){0};
  const char *name = ts_query_string_value_for_id(in, steps[2].value_id, &size);
  return guest(name, size);
}

// Gives a layer the text of a node, less that of its named children, such as the marks of a quote.
static void set_ranges(Layer *layer, TSNode node) {
  layer->ranges = malloc((ts_node_named_child_count(node) + 1) * sizeof(TSRange));
  TSRange rest = {ts_node_start_point(node), ts_node_end_point(node), ts_node_start_byte(node), ts_node_end_byte(node)};
  TSTreeCursor children = ts_tree_cursor_new(node);
  for (bool more = ts_tree_cursor_goto_first_child(&children); more; more = ts_tree_cursor_goto_next_sibling(&children)) {
    TSNode child = ts_tree_cursor_current_node(&children);
    if (!ts_node_is_named(child) || ts_node_start_byte(child) == ts_node_end_byte(child)) continue;
    layer->ranges[layer->count++] = (TSRange){rest.start_point, ts_node_start_point(child), rest.start_byte, ts_node_start_byte(child)};
    rest.start_point = ts_node_end_point(child);
    rest.start_byte = ts_node_end_byte(child);
  }
  ts_tree_cursor_delete(&children);
  layer->ranges[layer->count++] = rest;
}

// Parses a layer and visits its captures, then those of its guests. Returns whether the layer itself has no error.
static bool highlight_layer(Layer layer) {
  if (ts_parser_language(parser) != layer.grammar) ts_parser_set_language(parser, layer.grammar);
  ts_parser_set_included_ranges(parser, layer.ranges, layer.count);
  TSTree *tree = parse(NULL);
  uint32_t content = UINT32_MAX, count = 0, index;
  for (uint32_t id = 0; id < ts_query_capture_count(layer.query); id++)
    if (is_named(layer.query, (TSQueryCapture){.index = id}, "injection.content")) content = id;
  Layer *guests = NULL;
  TSQueryMatch match;
  ts_query_cursor_exec(cursor, layer.query, ts_tree_root_node(tree));
  while (ts_query_cursor_next_capture(cursor, &match, &index)) {
    if (match.captures[index].index != content) continue;
    Layer inner = guest_of(layer.query, match);
    if (!inner.query) continue;
    set_ranges(&inner, match.captures[index].node);
    guests = realloc(guests, (count + 1) * sizeof *guests);
    guests[count++] = inner;
  }
  bool clean = !ts_node_has_error(ts_tree_root_node(tree));
  ts_tree_delete(tree);
  for (uint32_t i = 0; i < count; i++) highlight_layer(guests[i]);
  free(guests);
  free(layer.ranges);
  return clean;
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
    puts(highlight_layer((Layer){language(), query, NULL, 0}) ? "ok" : "error");
  }
  return 0;
}

int main(int argc, char **argv) {
  parser = ts_parser_new();
  cursor = ts_query_cursor_new();
  if (argc < 2 || !ts_parser_set_language(parser, language()) || !(query = load_query(language(), argv[1]))) {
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
