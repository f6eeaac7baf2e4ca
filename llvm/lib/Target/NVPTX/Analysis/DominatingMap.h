//===- DominatingMap.h - Facts that hold where they dominate --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A multimap for walks of the dominator tree in preorder. What is recorded in a
// block is seen later in that block and in the blocks that it dominates.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_DOMINATINGMAP_H
#define PTXFOLD_ANALYSIS_DOMINATINGMAP_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Dominators.h"

namespace llvm::ptxfold {

template <typename Key, typename T> class DominatingMap {
public:
  /// Forgets what was recorded in blocks that do not dominate \p Block.
  void enter(const DomTreeNode &Block) {
    Level = Block.getLevel();
    for (; !Log.empty() && Log.back().second >= Level; Log.pop_back())
      Entries[Log.back().first].pop_back();
  }

  void insert(const Key &K, T Item) {
    Entries[K].push_back(std::move(Item));
    Log.emplace_back(K, Level);
  }

  /// Oldest first. Valid until the next insertion.
  ArrayRef<T> lookup(const Key &K) const {
    auto Found = Entries.find(K);
    return Found == Entries.end() ? ArrayRef<T>() : ArrayRef<T>(Found->second);
  }

private:
  DenseMap<Key, SmallVector<T, 1>> Entries;
  SmallVector<std::pair<Key, unsigned>, 0> Log;
  unsigned Level = 0;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_ANALYSIS_DOMINATINGMAP_H
