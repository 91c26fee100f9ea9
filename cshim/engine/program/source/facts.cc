#include "program/source/facts.h"

namespace gocl {
namespace {

using Names = std::set<std::string_view>;

// What the understood items so far have declared.
struct FileScope {
  Names types, values;
  Names array_types;  // all that might name a type with an array in it, understood or not
  std::map<std::string_view, Facts> functions;
};

// Reads one item, and gives up at the first word that it cannot account for.
class ItemReader {
 public:
  ItemReader(const Outline& outline, const Outline::Item& item, FileScope& file)
      : outline_(outline), item_(item), file_(file) {}

  void read() {
    bool is_understood = !item_.is_conditional && !item_.may_keep_value;
    for (size_t i = item_.first; is_understood && i < item_.end; ++i) is_understood = read_token(i);
    if (item_.is_function()) {
      std::string_view name = at(item_.name).text;
      for (auto [image, position] : images_) facts_.params[image] = facts_.images[position];
      if (is_understood && outline_.function_mentions.at(name) == 1) file_.functions[name] = facts_;
      return;
    }
    if (!is_understood || may_hold_array_) note_array_types();
    Names& declared = at(item_.first) == "typedef" ? file_.types : file_.values;
    if (is_understood && facts_.kernel == kAllFacts) declared.merge(outer_names_);
  }

 private:
  static constexpr uint32_t kAllFacts = kIgnoresGroups | kLoopFree | kSilent;

  struct Bracket {
    size_t open = 0, commas = 0;
    bool declares = false;  // the statement in it is a declaration
  };

  const Token& at(size_t index) const { return token_at(outline_.code, index); }

  // Macros count too: where one is not defined, its name may be a typedef's.
  void note_array_types() {
    bool is_typedef = false;
    for (size_t i = item_.first; i < item_.end; i = at(i).is("{ [") ? outline_.partners[i] : i + 1) {
      if (is_typedef && at(i).kind == Token::kIdentifier && classify_word(at(i).text) == Word::kUnknown)
        file_.array_types.insert(at(i).text);
      is_typedef = is_typedef || at(i) == "typedef";
    }
  }

  bool read_token(size_t index) {
    const Token& token = at(index);
    bool is_tag = token == "struct" && at(index + 1) != "{" && at(index + 2) != "{";
    if (is_tag || token == "[" || file_.array_types.contains(token.text)) may_hold_array_ = true;
    if (token.kind == Token::kIdentifier) return read_word(index);
    if (token.opens()) brackets_.push_back({index});
    if (token.closes()) brackets_.pop_back();
    if (token == ";") brackets_.back().declares = false;
    if (token == ",") ++brackets_.back().commas;
    if (token == "," && item_.is_function() && brackets_.size() == 2) may_hold_array_ = false;
    bool ends_struct = token == "}" && at(item_.first) == "typedef";
    expects_name_ =
        (token == "*" && expects_name_) || (token == "," && brackets_.back().declares) || ends_struct;
    return true;
  }

  bool read_word(size_t index) {
    std::string_view name = at(index).text;
    bool is_called = at(index + 1) == "(";
    bool is_declared = std::exchange(expects_name_, false);
    if (auto macro = outline_.macros.find(name); macro != outline_.macros.end()) {
      expects_name_ = macro->second == Outline::kType;
      return macro->second != Outline::kOpaque && !is_called && !facts_.params.contains(name);
    }
    Word word = classify_word(name);
    if (word == Word::kLocal) facts_.kernel &= ~kIgnoresGroups;
    if (word == Word::kLoop) facts_.kernel &= ~kLoopFree;
    bool is_specifier = word == Word::kType || word == Word::kQualifier || word == Word::kLocal;
    expects_name_ =
        word == Word::kType || name == "struct" || (is_declared && (is_specifier || name == "__attribute__"));
    if (is_specifier || word == Word::kKeyword || word == Word::kLoop || word == Word::kConstant) return true;
    if (is_reserved(name) || name.starts_with('_')) return false;
    if (item_.is_function() && index == item_.name) return true;
    if (word == Word::kAttribute && at(index - 3) == "__attribute__") return true;
    if (is_called) return read_call(name, word);
    if (at(index - 1).is(". ->")) return true;
    if (!own_names_.contains(name) && file_.types.contains(name)) return expects_name_ = true;
    if (is_declared) return declare(index);
    return (own_names_.contains(name) || file_.values.contains(name)) && read_use(index);
  }

  bool read_call(std::string_view name, Word word) {
    if (outline_.function_mentions.contains(name)) {
      // Only a function that came before is known, so none calls itself.
      auto helper = file_.functions.find(name);
      if (helper != file_.functions.end()) facts_.kernel &= helper->second.kernel;
      return helper != file_.functions.end() && word == Word::kUnknown;
    }
    if (word == Word::kGroupFunction) facts_.kernel &= ~kIgnoresGroups;
    return word == Word::kFunction || word == Word::kGroupFunction;
  }

  bool declare(size_t index) {
    std::string_view name = at(index).text;
    brackets_.back().declares = true;
    own_names_.insert(name);
    if (brackets_.size() == 1) outer_names_.insert(name);
    // A second thing of a parameter's name would take more than this reader to tell apart.
    if (auto param = facts_.params.find(name); param != facts_.params.end()) {
      param->second = 0;
      note_image_use(name, kUsedAsAny);
    } else if (index < item_.body && brackets_.size() == 2) {
      std::string_view type = at(index - 1).text;
      if (type.starts_with("image") && classify_word(type) == Word::kType) {
        images_[name] = brackets_.back().commas;
        facts_.images[brackets_.back().commas] = 0;
      }
      // An array in an element becomes a pointer with no & to show it.
      facts_.params[name] = may_hold_array_ || !at(index + 1).is(", )") ? 0 : kOnlyIndexed | kOnlyRead;
    }
    return true;
  }

  // False if it might be a call after all.
  bool read_use(size_t index) {
    size_t after = index + 1;
    while (at(after) == ")") ++after;
    bool ends_condition =
        after > index + 1 && classify_word(at(outline_.partners[after - 1] - 1).text) == Word::kKeyword;
    if (!ends_condition && (at(after) == "(" || outline_.macros.contains(at(after).text))) return false;
    if (auto param = facts_.params.find(at(index).text); param != facts_.params.end())
      param->second &= facts_of_use(index);
    if (images_.contains(at(index).text)) note_image_use(at(index).text, functions_reached(index));
    return true;
  }

  void note_image_use(std::string_view name, uint32_t uses) {
    if (auto image = images_.find(name); image != images_.end()) facts_.images[image->second] |= uses;
  }

  // The kinds of function that an image reaches from here.
  uint32_t functions_reached(size_t index) const {
    const Bracket& call = brackets_.back();
    if (!at(index - 1).is("( ,") || !at(index + 1).is(", )") || at(call.open) != "(") return kUsedAsAny;
    const Token& callee = at(call.open - 1);
    if (callee.is("get_image_width get_image_height get_image_dim")) return 0;
    if (callee.is("read_imagef write_imagef")) return kUsedAsFloat;
    if (callee.is("read_imagei write_imagei")) return kUsedAsInt;
    if (callee.is("read_imageui write_imageui")) return kUsedAsUint;
    auto helper = file_.functions.find(callee.text);
    bool is_followed = helper != file_.functions.end() && helper->second.images.contains(call.commas);
    return is_followed ? helper->second.images.at(call.commas) : uint32_t{kUsedAsAny};
  }

  uint32_t facts_of_use(size_t index) const {
    if (at(index + 1) != "[") return 0;
    size_t before = index - 1;
    while (at(before) == "(") --before;
    size_t after = index + 1;
    while (at(after).is("[ . )"))
      after = at(after) == "[" ? outline_.partners[after] + 1 : after + (at(after) == "." ? 2 : 1);
    const Token& left = at(before - 1);
    bool is_binary = left == "]" || left.kind == Token::kNumber || own_names_.contains(left.text);
    if ((at(before) == "&" && !is_binary) || at(after) == "->") return 0;
    bool is_assigned = at(before).is("++ --") || at(after).is("= += -= *= /= %= &= |= ^= <<= >>= ++ --");
    return is_assigned ? kOnlyIndexed : kOnlyIndexed | kOnlyRead;
  }

  const Outline& outline_;
  const Outline::Item& item_;
  FileScope& file_;
  Facts facts_{kAllFacts, {}};
  Names own_names_, outer_names_;
  std::map<std::string_view, size_t> images_;  // the positions of the parameters that are
  std::vector<Bracket> brackets_{Bracket{}};   // that are open
  bool expects_name_ = false;
  bool may_hold_array_ = false;  // the typedef or the parameter that is being read
};

}  // namespace

std::map<std::string_view, Facts> prove_facts(std::string_view source) {
  Outline outline(source);
  FileScope file;
  for (const Outline::Item& item : outline.items) ItemReader(outline, item, file).read();
  return std::move(file.functions);
}

}  // namespace gocl
