import { useEffect, useState } from "preact/hooks";
import { droppedFiles, type Found } from "./upload.js";

/**
 * Takes files that are dropped anywhere, where the browser would leave the page to show them.
 * Returns whether some are being dragged over it.
 */
export function useDrop(onFiles: (found: Promise<Found[]>) => void): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    const takes = (event: DragEvent): boolean => {
      const hasFiles = event.dataTransfer?.types.includes("Files") ?? false;
      if (hasFiles) event.preventDefault();
      return hasFiles;
    };
    window.ondragover = (event): void => setDragging(takes(event));
    window.ondragleave = (event): void => setDragging((was) => was && event.relatedTarget !== null);
    window.ondrop = (event): void => {
      setDragging(false);
      if (takes(event)) onFiles(droppedFiles(event.dataTransfer as DataTransfer));
    };
  }, [onFiles]);
  return isDragging;
}
