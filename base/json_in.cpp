/* value_parse_json: the bridge to simdjson, and the only C++ in sandtrail. */
#include <cinttypes>
#include <simdjson.h>

extern "C" {
#include "base/json_repair.h"
#include "base/limits.h"
#include "base/value.h"
}

#define SPELLED(number) #number
#define SPELL(number) SPELLED(number)

namespace {

using simdjson::dom::element;
using simdjson::dom::element_type;

/* A parser keeps several times its largest document, so one that has read more is dropped. */
constexpr size_t kept_parser_bytes = 4 * MIB;

struct tree_builder {
    arena_t *arena;
    char *strings; /* no longer than their source, where a closing quote pays for the NUL */
    size_t values_left;
};

[[gnu::always_inline]] inline text_t copy_string(tree_builder &tree, std::string_view string) {
    char *copy = tree.strings;
    tree.strings += string.size() + 1;
    *text_put(copy, {string.data(), string.size()}) = '\0';
    return {copy, string.size()};
}

/* They are left for `convert` to fill. */
value_t *make_items(tree_builder &tree, value_t &container, value_type_t type, size_t count) {
    if (count > tree.values_left) {
        return nullptr;
    }
    tree.values_left -= count;
    auto *items = static_cast<value_t *>(arena_reserve(tree.arena, count * sizeof(value_t)));
    container.type = type & 15U;
    container.count = static_cast<uint32_t>(count);
    container.items = items;
    return items;
}

bool convert_array(tree_builder &tree, simdjson::dom::array array, value_t &value);
bool convert_object(tree_builder &tree, simdjson::dom::object object, value_t &value);

/* Inlined, so that only a container costs a call. */
[[gnu::always_inline]] inline bool convert(tree_builder &tree, element source, value_t &value) {
    value = {};
    if (source.is_string()) {
        value.type = VALUE_STRING;
        value.text = copy_string(tree, source.get_string().value_unsafe());
        return true;
    }
    switch (source.type()) {
    case element_type::ARRAY:
        return convert_array(tree, source.get_array().value_unsafe(), value);
    case element_type::OBJECT:
        return convert_object(tree, source.get_object().value_unsafe(), value);
    case element_type::INT64:
        value.type = VALUE_INTEGER;
        value.integer = source.get_int64().value_unsafe();
        break;
    case element_type::UINT64:
        value.type = VALUE_STRING;
        value.text = arena_format(tree.arena, "%" PRIu64, source.get_uint64().value_unsafe());
        break;
    case element_type::DOUBLE:
        value.type = VALUE_REAL;
        value.real = source.get_double().value_unsafe();
        break;
    case element_type::BOOL:
        value.type = VALUE_BOOLEAN;
        value.integer = source.get_bool().value_unsafe();
        break;
    case element_type::STRING:
    case element_type::NULL_VALUE:
        break;
    }
    return true;
}

bool convert_array(tree_builder &tree, simdjson::dom::array array, value_t &value) {
    value_t *item = make_items(tree, value, VALUE_ARRAY, array.size());
    for (element child : array) {
        if (!item || !convert(tree, child, *item++)) {
            return false;
        }
    }
    return true;
}

bool convert_object(tree_builder &tree, simdjson::dom::object object, value_t &value) {
    value_t *item = make_items(tree, value, VALUE_OBJECT, object.size());
    for (auto member = object.begin(), end = object.end(); member != end; ++member) {
        if (!item || !convert(tree, member.value(), *item)) {
            return false;
        }
        item++->key = copy_string(tree, member.key());
    }
    return true;
}

const char *explain(simdjson::error_code error) {
    switch (error) {
    case simdjson::DEPTH_ERROR:
        return "JSON nested beyond the limit of " SPELL(LIMIT_JSON_DEPTH) " levels";
    case simdjson::CAPACITY:
        return "JSON with more than the limit of " SPELL(LIMIT_JSON_VALUES) " values";
    case simdjson::MEMALLOC:
        return "JSON too large for the memory available";
    case simdjson::UNCLOSED_STRING:
        return "JSON that ends inside a string";
    case simdjson::STRING_ERROR:
    case simdjson::UNESCAPED_CHARS:
        return "JSON with a malformed string";
    case simdjson::NUMBER_ERROR:
        return "JSON with a malformed number";
    default:
        return "malformed or incomplete JSON";
    }
}

simdjson::error_code parse(arena_t *arena, text_t json, value_t &root) {
    thread_local simdjson::dom::parser parser;
    simdjson::error_code error = simdjson::SUCCESS;
    if (parser.capacity() == 0) {
        error = parser.allocate(KIB, LIMIT_JSON_DEPTH + 1);
    }
    element source;
    if (!error) {
        error = json.size ? parser.parse(json.data, json.size).get(source) : simdjson::EMPTY;
    }
    if (!error) {
        tree_builder tree = {arena, static_cast<char *>(arena_reserve(arena, json.size)),
                             LIMIT_JSON_VALUES};
        error = convert(tree, source, root) ? simdjson::SUCCESS : simdjson::CAPACITY;
    }
    if (json.size > kept_parser_bytes) {
        parser = simdjson::dom::parser();
    }
    return error;
}

bool may_be_mended(simdjson::error_code error) {
    return error != simdjson::SUCCESS && error != simdjson::DEPTH_ERROR &&
           error != simdjson::CAPACITY && error != simdjson::MEMALLOC;
}

} // namespace

const value_t *value_parse_json(arena_t *arena, text_t json, const char **why) {
    auto *root = static_cast<value_t *>(arena_alloc(arena, 1, sizeof(value_t)));
    simdjson::error_code error = parse(arena, json, *root);
    buffer_t mended = {};
    if (may_be_mended(error) && json_repair(&mended, json)) {
        error = parse(arena, buffer_text(&mended), *root);
    }
    buffer_release(&mended);
    if (error && why) {
        *why = explain(error);
    }
    return error ? nullptr : root;
}
