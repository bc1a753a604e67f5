#include "memory.hpp"

#include <algorithm>
#include <fstream>

#include <readpath/capacity_error.hpp>

#include "addresses.hpp"
#include "programs/capture/driver.hpp"
#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/folder.hpp"
#include "textures.hpp"

namespace readpath::programs {
namespace {

using capture::Block;
using capture::BlockKind;

// A table is never written through its name, and a move may put it where no kernel could write.
bool stays_constant(const Subject& subject, const std::string& symbol) {
  const ptx::Item& item = subject.module.symbols.at(symbol);
  return subject.module.variables[item.index].space == ptx::StateSpace::constant ||
         std::ranges::count(subject.kernel.tables, symbol, &ptx::Table::name) > 0;
}

// At most a chunk of it.
const std::string& download(std::string& chunk, const char* from, std::uint64_t bytes) {
  chunk.resize(std::min<std::uint64_t>(capture::kChunkBytes, bytes));
  READPATH_CUDA(cudaMemcpy(chunk.data(), from, chunk.size(), cudaMemcpyDeviceToHost));
  return chunk;
}

bool any_written(const Copies& copies) {
  return std::ranges::any_of(uses_of(copies), [](std::uint32_t use) { return use != 0; });
}

}  // namespace

Memory::Memory(const Subject& subject, int device) : subject_(subject) {
  constexpr std::uint64_t kAlignment = 256;
  std::uint64_t total = kAlignment;  // no buffer is empty
  const auto add = [&](const std::string& symbol, std::uint64_t address, std::uint64_t bytes) {
    pieces_.push_back({symbol, address, bytes, total});
    total += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  };
  for (const capture::Range& range : occupy_addresses(subject.memory, device)) {
    add("", range.begin, range.bytes());
  }
  for (const Block& block : subject.memory.blocks) {
    if (block.kind != BlockKind::symbol) continue;
    if (block.has_changed() && subject.memory.points_to(block)) aliases_.push_back(&block);
    if (!block.has_changed() && stays_constant(subject, block.symbol)) {
      constants_[block.symbol].resize(block.bytes);
    } else {
      add(block.symbol, 0, block.bytes);
    }
  }
  const auto zeroed = [](std::optional<DeviceBuffer<char>>& buffer, std::uint64_t bytes) {
    buffer.emplace(bytes);
    READPATH_CUDA(cudaMemset(buffer->data(), 0, buffer->bytes()));
  };
  zeroed(before_, total);
  zeroed(reference_, total);
  zeroed(touched_, total / ptx::kBytesPerTouchWord * sizeof(std::uint64_t));
  load();
  recreate_textures(subject.folder, subject.memory);
}

void Memory::load() {
  const auto place = [this](const Block& block, std::uint64_t offset, std::string_view chunk) {
    if (block.kind == BlockKind::array) return;
    if (const auto found = constants_.find(block.symbol); found != constants_.end()) {
      found->second.replace(offset, chunk.size(), chunk);
      return;
    }
    char* to = before_->data() + position_of(block.address, block.symbol).value() + offset;
    READPATH_CUDA(cudaMemcpy(to, chunk.data(), chunk.size(), cudaMemcpyHostToDevice));
  };
  capture::read_memory(subject_.folder, subject_.memory, place);
}

std::uint64_t Memory::address_before(std::uint64_t address, std::uint64_t bytes) const {
  const auto first = position_of(address, "");
  if (!first || position_of(address + bytes - 1, "") != *first + bytes - 1) {
    throw CapacityError("the table does not lie in one allocation");
  }
  return address_of(before_->data()) + *first;
}

std::uint64_t Memory::touched() const { return address_of(touched_->data()); }

void Memory::save_touched(const std::filesystem::path& file) const {
  std::ofstream stream(file, std::ios::binary);
  std::string chunk;
  for (std::uint64_t at = 0; at < touched_->bytes(); at += capture::kChunkBytes) {
    stream << download(chunk, touched_->data() + at, touched_->bytes() - at);
  }
  // A later process can do without it.
  if (!stream.flush()) remove(file);
}

void Memory::load_touched(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string chunk(capture::kChunkBytes, 0);
  for (char* to = touched_->data(); stream.read(chunk.data(), std::ssize(chunk)).gcount() > 0;
       to += stream.gcount()) {
    READPATH_CUDA(cudaMemcpy(to, chunk.data(), stream.gcount(), cudaMemcpyHostToDevice));
  }
}

void Memory::restore(const Stretch& stretch, const Places& places, cudaStream_t stream) const {
  if (places[stretch.piece] == 0) return;
  const std::uint64_t from = address_of(before_->data()) + pieces_[stretch.piece].at;
  READPATH_DRIVER(cuMemcpyDtoDAsync, places[stretch.piece] + stretch.offset, from + stretch.offset,
                  stretch.bytes, stream);
}

void Memory::restore(const Places& places, cudaStream_t stream) const {
  for (std::size_t i = 0; i < pieces_.size(); ++i)
    restore({i, 0, pieces_[i].bytes}, places, stream);
}

void Memory::restore_inputs(const Places& places, cudaStream_t stream) const {
  for (const Stretch& stretch : inputs_) restore(stretch, places, stream);
}

void Memory::keep_as_reference(const Places& places) {
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Copies kept = before_and_after(pieces_[i].at, pieces_[i].bytes);
    READPATH_DRIVER(cuMemcpyDtoD, kept.second, places[i] != 0 ? places[i] : kept.first, kept.bytes);
  }
}

Differences Memory::against_reference(const Places& places) const {
  const std::vector<Block>& blocks = subject_.memory.blocks;
  std::vector<Copies> parts(blocks.size());
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const ptx::MappedMemory& piece = pieces_[i];
    if (places[i] == 0) continue;
    const auto part = [&](std::uint64_t at, std::uint64_t bytes) {
      Copies copies = before_and_after(at, bytes);
      copies.first = places[i] + (at - piece.at);
      return copies;
    };
    capture::Ranges covered;
    for (std::size_t k = 0; k < blocks.size(); ++k) {
      const auto at = position_of(blocks[k]);
      if (!at || *at - piece.at >= piece.bytes) continue;
      parts[k] = part(*at, blocks[k].bytes);
      covered.add({*at, *at + blocks[k].bytes});
    }
    for (const capture::Range& gap : covered.outside({piece.at, piece.at + piece.bytes})) {
      parts.push_back(part(gap.begin, gap.bytes()));
    }
  }
  Differences differences = compare(parts);
  Difference gaps;
  for (std::size_t k = blocks.size(); k < differences.size(); ++k)
    gaps.bytes += differences[k].bytes;
  differences.resize(blocks.size());
  differences.push_back(gaps);
  return differences;
}

Difference Memory::changes() const { return compare({before_and_after(0, before_->bytes())})[0]; }

bool Memory::differs_from_program(const Block& block) const {
  const auto is_second_copy = [&](const Block* symbol) { return block.holds(*symbol); };
  if (block.checksum_after == 0 || std::ranges::any_of(aliases_, is_second_copy)) return false;
  const auto at = position_of(block);
  if (!at || !any_written(before_and_after(*at, block.bytes))) {
    return block.checksum_after != block.checksum;
  }
  std::string chunk;
  std::uint64_t sum = 0;
  for (std::uint64_t offset = 0; offset < block.bytes; offset += capture::kChunkBytes) {
    sum = capture::checksum(
        download(chunk, reference_->data() + *at + offset, block.bytes - offset), sum);
  }
  return sum != block.checksum_after;
}

void Memory::find_inputs(bool all) {
  constexpr std::size_t kLongestGap = 16;  // of stretches that one copy goes across
  inputs_.clear();
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
    const std::uint64_t bytes = pieces_[piece].bytes;
    const auto uses = uses_of(before_and_after(pieces_[piece].at, bytes));
    for (std::uint64_t i = 0; i < uses.size(); ++i) {
      if ((uses[i] & (all ? kIsWritten : kFeedsBack)) == 0) continue;
      const std::uint64_t offset = i * kStretchBytes;
      if (inputs_.empty() || inputs_.back().piece != piece ||
          inputs_.back().offset + inputs_.back().bytes + kLongestGap * kStretchBytes < offset) {
        inputs_.push_back({piece, offset, 0});
      }
      inputs_.back().bytes = std::min(offset + kStretchBytes, bytes) - inputs_.back().offset;
    }
  }
}

bool Memory::is_written(std::uint64_t address, std::uint64_t bytes) const {
  const auto first = position_of(address, "");
  const auto last = position_of(address + bytes - 1, "");
  // What lies across several allocations is no table.
  if (!first || !last || *last - *first != bytes - 1) return true;
  return any_written(before_and_after(*first, bytes));
}

bool Memory::is_written(const std::string& symbol) const {
  const auto block = std::ranges::find(subject_.memory.blocks, symbol, &Block::symbol);
  if (block == subject_.memory.blocks.end()) return false;
  return block->has_changed() ||
         (subject_.memory.points_to(*block) && is_written(block->address, block->bytes));
}

void Memory::spoil() {
  for (const ptx::MappedMemory& piece : pieces_) {
    spoil_outputs(before_and_after(piece.at, piece.bytes));
  }
}

std::optional<std::uint64_t> Memory::position_of(const Block& block) const {
  return block.kind == BlockKind::array ? std::nullopt : position_of(block.address, block.symbol);
}

std::optional<std::uint64_t> Memory::position_of(std::uint64_t address,
                                                 const std::string& symbol) const {
  for (const ptx::MappedMemory& piece : pieces_) {
    if (piece.symbol != symbol) continue;
    if (!symbol.empty()) return piece.at;
    if (address - piece.address < piece.bytes) return piece.at + (address - piece.address);
  }
  return std::nullopt;
}

Copies Memory::before_and_after(std::uint64_t at, std::uint64_t bytes) const {
  return {address_of(before_->data()) + at, address_of(reference_->data()) + at, bytes, touched(),
          at};
}

}  // namespace readpath::programs
